import { create, fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { Int64ValueSchema, StructSchema, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { createJsonCodec } from "../../../src/json/runtime/index.js";
import { jsonCodecFor } from "../../json/support.js";
import { compile } from "../../support/compile.js";

const numbered = (count, declare) =>
  Array.from({ length: count }, (_, index) => declare(index + 1)).join("\n");
const WIDTHS = [30, 31, 32, 61, 62, 600];
const registry = compile(`
  ${WIDTHS.map((width) => `message Wide${width} { ${numbered(width - 2, (n) => `int32 f${n} = ${n};`)} oneof last { int32 a = 1000; int32 b = 1001; } }`).join("\n")}
  message Odd {
    string has_own_property = 1;
    optional string is_prototype_of = 2;
    repeated int32 to_locale_string = 3;
    string constructor = 4;
    string tricky = 5 [json_name = "*/\\n\${x}\\\\"];
    string proto = 6 [json_name = "__proto__"];
  }`);

test.each(WIDTHS)(
  "a message of %i fields is read and written whole, and each duplicate is found",
  (width) => {
    const codec = jsonCodecFor(registry.getMessage(`test.Wide${width}`));
    const members = [...Array.from({ length: width - 2 }, (_, index) => `"f${index + 1}":1`), '"a":1'];
    const text = `{${members}}`;
    expect(codec.toJsonString(codec.fromJsonString(text))).toBe(text);
    for (const member of members.slice(0, 70))
      expect(() => codec.fromJsonString(`{${members},${member}}`)).toThrow("twice");
    expect(() => codec.fromJsonString(`{${members},"b":1}`)).toThrow("oneof");
  },
);

test("names that mean something to JavaScript stay names", () => {
  const codec = jsonCodecFor(registry.getMessage("test.Odd"));
  expect(codec.toJsonString({})).toBe("{}");
  const text =
    '{"hasOwnProperty":"a","isPrototypeOf":"","toLocaleString":[1],"constructor":"c","*/\\n$\u007bx}\\\\":"t","__proto__":"p"}';
  expect(codec.toJsonString(codec.fromJsonString(text))).toBe(text);
});

test.each([
  [TimestampSchema, '"2026-01-31T09:30:00.500Z"'],
  [Int64ValueSchema, '"-5"'],
  [StructSchema, '{"a":[null,{"b":true}]}'],
])("a well-known type has its own form at the root too (%#)", (schema, text) => {
  const codec = jsonCodecFor(schema);
  expect(codec.fromJsonString(text)).toEqual(fromJsonString(schema, text));
  expect(codec.toJsonString(codec.fromJsonString(text))).toBe(text);
  expect(codec.toJsonString({})).toBe(toJsonString(schema, create(schema)));
});

test("code that was generated for another version of the runtime is refused as it loads", () => {
  expect(() => createJsonCodec(0, StructSchema)).toThrow("Generate it again");
});
