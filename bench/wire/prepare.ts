import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFileRegistry, fromBinary, fromJson, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { bench, bin, googleapis, ownFolder, peerFolder, root } from "./paths.js";
import { reorder } from "./reorder.js";
import { type Row, rows } from "./rows.js";

/** Declarations that pbf's parser rejects. They do not bear on the wire format. */
const UNREADABLE_BY_PBF =
  /^option \(google\.api\.resource_definition\)[^;]*;|^ *extensions (?!1000 to max;)\d[^;]*;/gm;

/** The order of the fields in an input, by number. */
type Order = "rising" | "falling";

export const protos = join(ownFolder, "proto");
const inputsFile = (row: Row, order: Order): string => join(ownFolder, `${row.name}.${order}.json`);
const run = (program: string, ...args: string[]): Buffer =>
  execFileSync(program, args, { maxBuffer: 2 ** 28 });

/** Installs the peers if they are missing, generates every library's code, and writes the inputs. */
export function prepare(): void {
  if (!existsSync(bin("pbf", bench))) execFileSync("npm", ["ci"], { cwd: bench, stdio: "inherit" });
  for (const folder of [ownFolder, peerFolder]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }
  cpSync(join(root, "proto"), protos, { recursive: true });
  for (const name of ["samples.proto", "otlp.proto"]) cpSync(join(bench, "wire", name), join(protos, name));
  for (const name of [
    "any",
    "descriptor",
    "duration",
    "empty",
    "field_mask",
    "struct",
    "timestamp",
    "wrappers",
  ]) {
    cpSync(join(googleapis, `google/protobuf/${name}.proto`), join(protos, `google/protobuf/${name}.proto`));
  }
  const files = [...new Set(rows.map((row) => row.file))];
  for (const path of files.map((file) => join(protos, `${file}.proto`))) {
    writeFileSync(path, readFileSync(path, "utf8").replace(UNREADABLE_BY_PBF, ""));
  }
  generate(files);

  const registry = createFileRegistry(
    fromBinary(FileDescriptorSetSchema, run(bin("buf"), "build", protos, "-o", "-")),
  );
  for (const row of rows) {
    const schema = registry.getMessage(row.typeName);
    if (schema === undefined) throw new Error(`${row.typeName} is not in the schemas`);
    const encoded = row
      .inputs()
      .map((json) => toBinary(schema, fromJson(schema, json, { ignoreUnknownFields: true })));
    writeInputs(row, "rising", encoded);
    writeInputs(
      row,
      "falling",
      encoded.map((bytes) => reorder(schema, bytes)),
    );
  }
}

function writeInputs(row: Row, order: Order, inputs: Uint8Array[]): void {
  writeFileSync(
    inputsFile(row, order),
    JSON.stringify(inputs.map((bytes) => Buffer.from(bytes).toString("base64"))),
  );
}

/** The encoded messages that {@link prepare} wrote for a row. */
export function readInputs(row: Row, order: Order = "rising"): Uint8Array[] {
  const inputs: string[] = JSON.parse(readFileSync(inputsFile(row, order), "utf8"));
  return inputs.map((text) => new Uint8Array(Buffer.from(text, "base64")));
}

function generate(files: readonly string[]): void {
  const opt = ["target=js", "import_extension=js"];
  const tsProto = [
    "forceLong=bigint",
    "importSuffix=.js",
    "useDate=false",
    "outputServices=false",
    "outputJsonMethods=true",
  ];
  const plugins = [
    { local: bin("protoc-gen-es"), out: ownFolder, opt },
    { local: [process.execPath, join(root, "dist/src/codegen/main.cjs")], out: ownFolder, opt },
    {
      local: bin("protoc-gen-ts_proto", bench),
      out: join(peerFolder, "ts-proto"),
      opt: tsProto,
      strategy: "all",
    },
  ];
  run(bin("buf"), "generate", protos, "--template", JSON.stringify({ version: "v2", plugins }));
  for (const file of files) {
    const source = join(protos, `${file}.proto`);
    const out = join(peerFolder, file.replaceAll("/", "-"));
    run(
      bin("pbjs", bench),
      "--target",
      "static-module",
      "--wrap",
      "commonjs",
      "--path",
      protos,
      "--out",
      `${out}.cjs`,
      source,
    );
    writeFileSync(`${out}.js`, run(bin("pbf", bench), source, "-I", protos));
  }
}
