import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { buf, root, scratchFolder } from "../support/compile.js";
import { files } from "./schema.js";

const prelude = `
  import type { DescMessage, JsonObject, Message } from "@bufbuild/protobuf";
  import * as f from ${JSON.stringify(join(root, "src/accessors/index.js"))};
  import { type Color, type Kinds, KindsSchema as S, type Part } from "./kinds_pb.js";
  declare const m: Kinds, maybe: Kinds | undefined, anySchema: DescMessage, anyMessage: Message;
  type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
  declare function is<B>(): <A>(value: A, ...mismatch: Same<A, B> extends true ? [] : [never]) => void;
  const zero = () => 0;
  const most = { text: zero, big: zero, bigText: zero, color: zero, json: zero, boxed: zero, unset: zero };`;

const accepted = {
  "hasCase narrows the message": `if (f.hasCase(maybe, "theChoice", "part")) is<Part>()(maybe.theChoice.value);`,
  "a failed hasCase leaves the message usable": `if (!f.hasCase(m, "theChoice", "part")) f.hasCase(m, "theChoice", "big");`,
  "getCase has the member's type": `is<bigint | undefined>()(f.getCase(maybe, "theChoice", "big"));`,
  "getCaseOrDefault is never undefined": `is<Color>()(f.getCaseOrDefault(S, maybe, "theChoice", "color"));`,
  "a Struct member is JSON": `is<JsonObject>()(f.getCaseOrDefault(S, m, "theChoice", "json"));`,
  "a match gives the union of its results": `is<string | number | null>()(f.matchOneof(m, "theChoice", { ...most, part: (p) => p.id, $unset: () => null }));`,
  "32-bit keys are numbers": `is<[number, Part][]>()([...f.mapView(S, m, "tasks")]);`,
  "other keys are one of three types": `is<(string | bigint | boolean)[]>()([...f.mapView(S, m, "byId").keys()]);`,
  "a key type narrows them": `is<[bigint, string][]>()([...f.mapView(S, m, "byId", "bigint")]);`,
  "a fallback widens the result": `is<Part | null>()(f.mapView(S, m, "tasks").getOrDefault(1, null));`,
  "a view is a ReadonlyMap": `const map: ReadonlyMap<string, string> = f.mapView(S, m, "labels", "string");`,
  "an optional string has bytes": `f.getStringBytes(m, "nickname");`,
  "a dynamic message takes any name": `f.mapView(anySchema, anyMessage, "x").has(1); f.whichOneof(anySchema, anyMessage, "x"); f.getCase(anyMessage, "x", "y");`,
};

const refused = {
  "a wrong case in hasCase": [`f.hasCase(m, "theChoice", "prat");`, /"prat"/],
  "a wrong case in getCase": [`f.getCase(m, "theChoice", "big_text");`, /"big_text"/],
  "a wrong case in getCaseOrDefault": [`f.getCaseOrDefault(S, m, "theChoice", "name");`, /"name"/],
  "a wrong oneof": [`f.whichOneof(S, m, "choice");`, /"choice"/],
  "a message that looks like a oneof": [`f.whichOneof(S, m, "lookalike");`, /"lookalike"/],
  "a match that lacks a case": [
    `f.matchOneof(m, "theChoice", { ...most, $unset: zero });`,
    /'part' is missing/,
  ],
  "a match that lacks $unset": [
    `f.matchOneof(m, "theChoice", { ...most, part: zero });`,
    /'\$unset' is missing/,
  ],
  "a match with an extra case": [
    `f.matchOneof(m, "theChoice", { ...most, part: zero, prat: zero, $unset: zero });`,
    /'never'/,
  ],
  "a handler for the wrong type": [
    `f.matchOneof(m, "theChoice", { ...most, part: (p: string) => p, $unset: zero });`,
    /'Part'/,
  ],
  "a string key for an integer map": [`f.mapView(S, m, "tasks").get("1");`, /'string' is not assignable/],
  "a key type that the map cannot have": [`f.mapView(S, m, "tasks", "bigint");`, /"bigint"/],
  "a view of a list": [`f.mapView(S, m, "tags");`, /"tags"/],
  "a view of a string": [`f.mapView(S, m, "name");`, /"name"/],
  "a view of bytes": [`f.mapView(S, m, "blob");`, /"blob"/],
  "a view of a Struct": [`f.mapView(S, m, "extra");`, /"extra"/],
  "the bytes of a number": [`f.getStringBytes(m, "count");`, /"count"/],
};

const sources = [...Object.values(accepted), ...Object.values(refused).map(([source]) => source)];
let diagnostics: string[];
const errorsIn = (source) =>
  diagnostics.filter((text) => text.startsWith(`case${sources.indexOf(source)}.ts`));

beforeAll(() => {
  const folder = scratchFolder({
    ...Object.fromEntries(sources.map((source, index) => [`case${index}.ts`, `${prelude}\n${source}`])),
    "proto/kinds.proto": files["kinds.proto"],
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({
      extends: join(root, "tsconfig.json"),
      compilerOptions: { noEmit: true, noUnusedLocals: false, rootDir: "/" },
      include: ["*.ts"],
    }),
  });
  try {
    symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
    const bin = (name) => join(root, "node_modules/.bin", name);
    const template = {
      version: "v2",
      plugins: [{ local: bin("protoc-gen-es"), out: ".", opt: "target=ts" }],
    };
    execFileSync(buf, ["generate", "proto", "--template", JSON.stringify(template)], { cwd: folder });
    const { stdout } = spawnSync(bin("tsc"), ["--pretty", "false"], { cwd: folder, encoding: "utf8" });
    diagnostics = stdout.split(/^(?=\S)/m);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test("the compiler finds fault only with the cases", () => {
  expect(diagnostics.filter((text) => !text.startsWith("case"))).toEqual([]);
});

test.each(Object.entries(accepted))("%s", (_, source) => {
  expect(errorsIn(source)).toEqual([]);
});

test.each(Object.entries(refused))("%s does not compile", (_, [source, reason]) => {
  expect(errorsIn(source)).toEqual([expect.stringMatching(reason)]);
});
