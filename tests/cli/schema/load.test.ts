import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { clearField, create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FieldDescriptorProtoSchema, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { compileProtos } from "../../../src/cli/schema/compile.js";
import { root } from "../../support/compile.js";
import { runIn } from "../in-process.js";
import { bin, workspace } from "../support.js";

const BOOK = `syntax = "proto3"; package library.v1;
  // import "not/this.proto";
  import "google/protobuf/timestamp.proto"; import "library/v1/author.proto";
  message Book { Author main_author = 1; google.protobuf.Timestamp due = 2; }`;
const AUTHOR =
  'syntax = "proto3"; package library.v1; message Author { string pen_name = 1; message Book {} }';
const {
  folder,
  run: spawn,
  path,
} = workspace({
  "my protos#1/library/v1/book.proto": BOOK,
  "my protos#1/library/v1/author.proto": AUTHOR,
  "module/buf.yaml": "version: v2\nmodules: [{path: a}, {path: b}]",
  "module/a/library/v1/book.proto": BOOK,
  "module/b/library/v1/author.proto": AUTHOR,
  "broken/bad.proto": 'syntax = "proto3";\nmessage A { strin b = 1; }',
  "lost/m.proto": 'syntax = "proto3"; import "lost/gone.proto"; message M {}',
  "loose/m.proto":
    'syntax = "proto3"; import "google/api/client.proto"; message M { google.api.Publishing a = 1; }',
  "real/buf.yaml": "version: v2\nmodules: [{path: own}, {path: vendor}]",
  "real/own/m.proto":
    'syntax = "proto3"; import "google/api/client.proto"; message M { google.api.OnlyHere a = 1; }',
  "real/vendor/google/api/client.proto": 'syntax = "proto3"; package google.api; message OnlyHere {}',
  "real/own/n.proto":
    'syntax = "proto3"; import "google/rpc/status.proto"; message N { google.rpc.Status a = 1; }',
  "book.yaml": "mainAuthor: {pen_name: x}",
});
const run = (args, { input } = {}) => runIn(folder, args, input);
const convert = (schema) => run(["convert", "book.yaml", "--to", "yaml", "-t", "v1.Book", "-s", schema]);
const CONVERTED = { status: 0, stdout: "mainAuthor:\n  penName: x\n" };

function writeSet(name, edit) {
  const { file } = fromBinary(FileDescriptorSetSchema, compileProtos(path("module")));
  writeFileSync(
    path(name),
    toBinary(FileDescriptorSetSchema, create(FileDescriptorSetSchema, { file: edit(file) })),
  );
}

test.each([
  "my protos#1/library/v1/book.proto",
  "my protos#1",
  "module",
  "module/buf.yaml",
  "module/a/library/v1/book.proto",
])("--schema takes %s", async (schema) => expect(await convert(schema)).toMatchObject(CONVERTED));

test("a descriptor set may lack JSON names and well-known files, and have any order", async () => {
  writeSet("set.pb", (files) => {
    for (const field of files.flatMap((file) => file.messageType).flatMap((message) => message.field)) {
      clearField(field, FieldDescriptorProtoSchema.field.jsonName);
    }
    return files.filter(({ name }) => name.startsWith("library/")).reverse();
  });
  expect(await convert("set.pb")).toMatchObject(CONVERTED);
});

test("a descriptor set that lacks an import says which", async () => {
  writeSet("short.pb", (files) => files.filter(({ name }) => !name.endsWith("author.proto")));
  expect((await convert("short.pb")).stderr).toContain('lacks "library/v1/author.proto"');
});

test.each([
  ["broken/bad.proto", "\n  broken/bad.proto:2:13:"],
  ["book.yaml", "is not a .proto file, a buf module or a binary descriptor set"],
  ["lost/m.proto", 'has the import "lost/gone.proto" in lost/m.proto'],
  ["loose/m.proto", "google/api/client.proto came with fieldwise, trimmed"],
  ["missing.proto", "missing.proto: error: no such file"],
])("--schema %s is refused with the cause", async (schema, message) => {
  expect(await convert(schema)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ["M -s real/own/m.proto", "OnlyHere"],
  ["N -s real/own/n.proto", "details"],
])("a workspace's google/ files come before the shipped ones, which fill in: %s", async (args, text) => {
  expect(await run(`describe ${args}`)).toMatchObject({ status: 0, stdout: expect.stringContaining(text) });
});

test("without buf, the error says how to get it", () => {
  cpSync(join(root, "package.json"), path("installed/package.json"));
  cpSync(join(root, "dist"), path("installed/dist"), { recursive: true });
  mkdirSync(path("node_modules/@bufbuild"), { recursive: true });
  for (const name of ["commander", "@bufbuild/protobuf"]) {
    symlinkSync(join(root, "node_modules", name), path(`node_modules/${name}`));
  }
  const { stderr } = spawn("describe Book -s module", {
    program: join(path("installed"), relative(root, bin)),
    env: { PATH: "", NODE_PATH: "" },
  });
  expect(stderr).toContain("npm install --save-dev @bufbuild/buf");
});

test.each([
  ["describe Book -s module", "ambiguous; write one of library.v1.Author.Book, library.v1.Book"],
  ["describe Clutser", "did you mean google.cloud.hypercomputecluster.v1beta.Cluster?"],
  ["describe Service", "in the bundled APIs (--schema chooses another schema); did you mean"],
  ["describe Zebra -s module", 'no message "Zebra" in this schema\n'],
])("%s helps to find the type", async (args, message) => {
  expect(await run(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
