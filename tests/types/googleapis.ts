// Asks the compiler about every message of some Google APIs. What it should say comes from the run-time checks.
import { create } from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import { safeIdentifier } from "@bufbuild/protoplugin";
import { defineResource, hasBehavior, validateMask } from "fieldwise";
import { bufBuild, googleapisInput } from "../support/compile.js";
import { Project } from "./project.js";

/** Generates the folders' bindings and checks them. Gives the compiler's errors, and how much it was asked. */
export function sweep(folders, { target = "ts", ...compilerOptions } = {}) {
  const input = googleapisInput(folders);
  const files = [...bufBuild(...input).files].filter(({ name }) =>
    folders.some((folder) => name.startsWith(`${folder}/`)),
  );
  const counts = { messages: 0, valid: 0, invalid: 0 };
  const project = new Project();
  try {
    project.generate(input, { target, types: "run" });
    for (const file of files) {
      if (file.messages.length > 0)
        project.write(`${file.name.replaceAll("/", "-")}.ts`, claims(file, counts));
    }
    const errors = project
      .check(["*.ts", "gen"], compilerOptions)
      .map((error) => error + project.codeAt(error));
    return { errors, ...counts };
  } finally {
    project.remove();
  }
}

/** Paths through a message, right and wrong, that go `depth` fields deep. Each level takes every spelling. */
export function candidatePaths(message, depth) {
  const paths = message.oneofs.map(({ name }) => name);
  for (const { name, jsonName, fieldKind, message: below } of message.fields) {
    const isCollection = fieldKind === "list" || fieldKind === "map";
    const elements = isCollection ? ["*", "7", "`a.b`"].map((key) => `${name}.${key}`) : [];
    const afterJson = jsonName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    paths.push(name, jsonName, afterJson, `${name}x`, ...elements, `${elements[0] ?? name}.nothing`);
    if (below === undefined || depth === 1) continue;
    const [first, second] = isCollection ? elements : [name, jsonName];
    paths.push(...candidatePaths(below, depth - 1).map((path, i) => `${i % 2 ? first : second}.${path}`));
  }
  return [...new Set(paths)];
}

const PRELUDE = `
import type { MessageInitShape } from "@bufbuild/protobuf";
import { normalizeMask } from "fieldwise";
type Needed<T> = { [K in keyof T]-?: {} extends Pick<T, K> ? never : K }[keyof T];
type Absent<T> = { [K in keyof T]-?: [NonNullable<T[K]>] extends [never] ? K : never }[keyof T];
declare function same<A, B>(...mismatch: [A, B] extends [B, A] ? [] : [never]): void;
declare function fits<A extends B, B>(): void;`;

function claims(file, counts) {
  const lines = [PRELUDE, `import * as pb from "./gen/${file.name}_pb.js";`];
  lines.push(`import type * as types from "./gen/${file.name}_types.js";`);
  const nameOf = ({ typeName }) => typeName.slice(file.proto.package.length + 1).replaceAll(".", "_");
  const taken = new Set([...nestedTypes(file)].map(nameOf));
  const beside = (name) => (taken.has(name) ? `${name}$` : name);
  for (const message of nestedTypes(file)) {
    if (message.kind !== "message") continue;
    counts.messages++;
    const name = nameOf(message);
    const schema = `pb.${beside(`${name}Schema`)}`;
    const typeOf = (suffix) => `types.${beside(name + suffix)}`;
    lines.push(
      ...pathClaims(message, schema, counts),
      `fits<${typeOf("Input")}, MessageInitShape<typeof ${schema}>>();`,
      `fits<${typeOf("Checked")} | ${typeOf("Output")}, pb.${safeIdentifier(name)}>();`,
      ...behaviorClaims(message, typeOf),
    );
  }
  return lines.join("\n");
}

function pathClaims(message, schema, counts) {
  return candidatePaths(message, 2).map((path) => {
    const isValid = validateMask(message, [path]).length === 0;
    counts[isValid ? "valid" : "invalid"]++;
    return `${isValid ? "" : "// @ts-expect-error\n"}normalizeMask(${schema}, [${JSON.stringify(path)}]);`;
  });
}

/** An Input needs what a create of nothing lacks, and each type is without the fields that are dropped. */
function behaviorClaims(message, typeOf) {
  const keys = (members) => members.map(({ localName }) => `"${localName}"`).join(" | ") || "never";
  const plain = message.fields.filter((field) => field.oneof === undefined);
  const outputOnly = plain.filter((field) => hasBehavior(field, "OUTPUT_ONLY"));
  const inputOnly = plain.filter((field) => hasBehavior(field, "INPUT_ONLY") && !outputOnly.includes(field));
  const { violations = [] } = defineResource(message).prepareCreate(create(message));
  const missing = message.members.filter(({ name }) => violations.some(({ path }) => path === name));
  const input = `Exclude<${typeOf("Input")}, { $typeName: string }>`;
  const exempt = message.name.endsWith("Request") ? keys(plain.filter(isAssignedOnCreate)) : "never";
  return [
    `same<Exclude<Needed<${input}>, ${exempt}>, ${keys(missing)}>();`,
    `same<Exclude<Absent<${input}>, "$typeName">, ${keys(outputOnly)}>();`,
    `same<Absent<${typeOf("Output")}>, ${keys(inputOnly)}>();`,
  ];
}

/** A request may require these, although a create drops them. */
function isAssignedOnCreate(field) {
  return field.name === "etag" || hasBehavior(field, "IDENTIFIER");
}
