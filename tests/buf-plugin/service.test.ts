import { expect, test } from "@jest/globals";
import { breaking, bufYaml, lint, plugin, rulesFor, runBuf, source } from "./run-buf.js";

const before = { "a.proto": source("message A { string f = 1; string g = 2; }") };
const after = {
  "a.proto": source("message A { string f = 1 [@IMMUTABLE]; string g = 2 [@REQUIRED, @OPTIONAL]; }"),
};

test("with no use list, the entry under plugins is enough", () => {
  const files = { ...after, "buf.yaml": bufYaml({ lint: {}, breaking: {} }) };
  expect(rulesFor(breaking(before, files), "A.")).toEqual(["IMMUTABLE_ADDED", "REQUIRED_ADDED"]);
  expect(rulesFor(lint(files), "A.")).toEqual(["REQUIRED_CONFLICT"]);
});

test("except turns one rule off", () => {
  const config = bufYaml({ breaking: { use: ["FILE", "FIELDWISE"], except: ["BEHAVIOR_REQUIRED_ADDED"] } });
  expect(rulesFor(breaking(before, { ...after, "buf.yaml": config }), "A.")).toEqual(["IMMUTABLE_ADDED"]);
});

test("buf:lint:ignore silences one rule on one field", () => {
  const text = source(`message A {
    // buf:lint:ignore BEHAVIOR_REQUIRED_CONFLICT
    string f = 1 [@REQUIRED, @OPTIONAL, @UNORDERED_LIST];
    string g = 2 [@REQUIRED, @OPTIONAL];
  }`);
  expect(lint({ "a.proto": text })).toMatchObject([
    { start_line: 3, type: "BEHAVIOR_UNORDERED_NOT_LIST" },
    { start_line: 4, type: "BEHAVIOR_REQUIRED_CONFLICT" },
  ]);
});

test("an option is refused rather than ignored", () => {
  const plugins = [{ plugin: [process.execPath, plugin], options: { list_keys: "id" } }];
  const { status, stderr } = runBuf(["lint"], { ...before, "buf.yaml": bufYaml({ plugins }) });
  expect(stderr).toContain('unknown option "list_keys"');
  expect(status).toBe(1);
});
