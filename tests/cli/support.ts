import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "@jest/globals";
import { root, scratchFolder } from "../support/compile.js";

export const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.fieldwise);
export const example = (name) => join(root, "examples", name);

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true });
});

/** A folder that holds `files` until the test file ends, and a way to run the built command line in it. */
export function workspace(files = {}) {
  const folder = scratchFolder(files);
  folders.push(folder);
  const { NO_COLOR, FORCE_COLOR, NODE_EXTRA_CA_CERTS, ...inherited } = process.env;
  return {
    folder,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name), "utf8"),
    /** `args` is a list, or one string to split at spaces. */
    run(args, { input = "", env = {}, program = bin } = {}) {
      const list = typeof args === "string" ? args.split(" ") : args;
      const options = { cwd: folder, input, env: { ...inherited, ...env }, maxBuffer: 2 ** 28 };
      const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...list], options);
      return { status, bytes: stdout, stdout: stdout.toString(), stderr: stderr.toString() };
    },
  };
}

/** A schema with one of everything that a file can hold. */
export const KITCHEN = `
  edition = "2023";
  package test;
  import "google/api/field_behavior.proto";
  import "google/protobuf/any.proto";
  import "google/protobuf/duration.proto";
  import "google/protobuf/field_mask.proto";
  import "google/protobuf/struct.proto";
  import "google/protobuf/timestamp.proto";
  import "google/protobuf/wrappers.proto";
  enum Color { COLOR_UNSPECIFIED = 0; RED = 1; DARK_BLUE = 2; NULL = 3; }
  enum Closed { option features.enum_type = CLOSED; ONE = 1; }
  message Part { string serial = 1; int64 size = 2 [(google.api.field_behavior) = IMMUTABLE]; }
  message Sink {
    string display_name = 1;
    int32 small = 2;
    int64 big = 3;
    uint64 huge = 4;
    double real = 5;
    float ratio = 6;
    bool flag = 7;
    bytes blob = 8;
    Color color = 9;
    Closed closed = 10;
    map<string, string> labels = 11;
    map<int32, Part> slots = 12;
    repeated Part parts = 13;
    repeated float weights = 14;
    Sink child = 15;
    oneof source { Part spot = 16; string image = 17; }
    google.protobuf.Duration wait = 18;
    google.protobuf.Timestamp at = 19;
    google.protobuf.Struct meta = 20;
    google.protobuf.Any any = 21;
    google.protobuf.FieldMask mask = 22;
    google.protobuf.Int64Value boxed = 23;
    google.protobuf.Value value = 24;
    int32 pin = 25 [debug_redact = true];
    string password = 26 [(google.api.field_behavior) = INPUT_ONLY];
    map<bool, string> answers = 27;
    string legacy = 28 [features.utf8_validation = NONE];
    message Bundle { int32 count = 1; }
    Bundle bundle = 29 [features.message_encoding = DELIMITED];
    reserved gone;
    extensions 100 to 199;
  }
  extend Sink { repeated int64 extra = 100; Part spare = 101; Closed choice = 102; }
`;

/** The line and column of the `^` in a text. */
export function markIn(marked) {
  const lines = marked.slice(0, marked.indexOf("^")).split("\n");
  return { line: lines.length, column: lines.at(-1).length + 1 };
}
