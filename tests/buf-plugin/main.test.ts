import { spawnSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { plugin } from "./run-buf.js";

const SERVICE = "/buf.plugin.check.v1.CheckService";
const run = (args, input = "") => spawnSync(process.execPath, [plugin, ...args], { input, encoding: "utf8" });
const callJson = (method, input) =>
  JSON.parse(run([`${SERVICE}/${method}`, "--format", "json"], input).stdout);

test("lists its procedures in JSON", () => {
  const { procedures } = JSON.parse(run(["--spec", "--format", "json"]).stdout);
  expect(procedures).toContainEqual({ path: `${SERVICE}/Check` });
});

test("takes empty input for an empty request", () => {
  expect(callJson("ListCategories").value.categories).toMatchObject([{ id: "FIELDWISE" }]);
});

test("checks files that arrive before their imports", () => {
  const options = { "[google.api.field_behavior]": ["UNORDERED_LIST"] };
  const field = { name: "b", number: 1, type: "TYPE_MESSAGE", typeName: ".B", options };
  const files = [
    {
      name: "a.proto",
      dependency: ["b.proto"],
      messageType: [{ name: "A", field: [field] }],
      sourceCodeInfo: {},
    },
    { name: "b.proto", messageType: [{ name: "B" }] },
  ];
  const value = {
    "@type": "type.googleapis.com/buf.plugin.check.v1.CheckRequest",
    fileDescriptors: files.map((fileDescriptorProto) => ({ fileDescriptorProto })),
  };
  expect(callJson("Check", JSON.stringify({ value })).value.annotations).toMatchObject([
    {
      ruleId: "BEHAVIOR_UNORDERED_NOT_LIST",
      fileLocation: { fileName: "a.proto", sourcePath: [4, 0, 2, 0] },
    },
  ]);
});

test("answers a malformed request with an error", () => {
  expect(callJson("Check", "{").error.code).toBe("CODE_INVALID_ARGUMENT");
});

test.each([[[]], [["lint"]], [["--verbose"]], [["--spec", "--format=xml"]]])(
  "run by hand with %j, says how to enable it",
  (args) => {
    const { status, stdout, stderr } = run(args);
    expect(stderr).toContain("- plugin: buf-plugin-fieldwise");
    expect([status, stdout]).toEqual([2, ""]);
  },
);
