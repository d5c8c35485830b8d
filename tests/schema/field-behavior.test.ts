import { expect, test } from "@jest/globals";
import { fieldBehaviors, hasBehavior } from "fieldwise";
import { FIELD_BEHAVIORS } from "../../src/schema/field-behavior.js";
import { compile, compileFiles } from "../support/compile.js";

const { field } = compile(`message M {
  string plain = 1;
  string twice = 2 [@IMMUTABLE, @OPTIONAL, @IMMUTABLE];
  ${FIELD_BEHAVIORS.map((name, i) => `string is${i} = ${i + 3} [@${name}];`).join("")}
}`).getMessage("test.M");

test.each(FIELD_BEHAVIORS.map((name, i) => [name, field[`is${i}`]]))("reads %s", (name, annotated) => {
  expect(fieldBehaviors(annotated)).toEqual([name]);
});

test("an unannotated field is optional", () => {
  expect(hasBehavior(field.plain, "OPTIONAL")).toBe(true);
  expect(hasBehavior(field.plain, "REQUIRED")).toBe(false);
});

test("a repeated value counts once", () => {
  expect(fieldBehaviors(field.twice)).toEqual(["OPTIONAL", "IMMUTABLE"]);
});

test("reads a packed option from another copy of the file, and skips values it does not know", () => {
  const registry = compileFiles({
    "own.proto": `syntax = "proto3"; import "google/protobuf/descriptor.proto";
      enum B { NONE = 0; REQUIRED = 2; IMMUTABLE = 5; FUTURE = 300; }
      extend google.protobuf.FieldOptions { repeated B b = 1052 [packed = true]; }
      message M { string a = 1 [(b) = FUTURE, (b) = IMMUTABLE, (b) = REQUIRED]; }`,
    "google/api/field_behavior.proto": 'syntax = "proto3";',
  });
  expect(fieldBehaviors(registry.getMessage("M").field.a)).toEqual(["REQUIRED", "IMMUTABLE"]);
});
