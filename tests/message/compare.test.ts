import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { message } from "../resource/schemas.js";
import { compile } from "../support/compile.js";

const Shelf = compile(`
  import "google/protobuf/struct.proto";
  message Shelf { repeated Box boxes = 1 [@IMMUTABLE, @UNORDERED_LIST]; }
  message Box {
    repeated string set = 1 [@UNORDERED_LIST];
    repeated string list = 2;
    map<string, string> map = 3;
    google.protobuf.Struct struct = 4;
    float weight = 5;
  }`).getMessage("test.Shelf");

/** The boxes stand at other positions, so that only their equality can pair them. */
function areEqual(a, b) {
  const other = { weight: 9 };
  const [stored, patch] = [
    [a, other],
    [other, b],
  ].map((boxes) => message(Shelf, { boxes }));
  return defineResource(Shelf).validateUpdate(stored, patch, ["*"]).length === 0;
}

test.each([
  [{ set: ["a", "b"] }, { set: ["b", "a"] }],
  [{ map: { a: "1", b: "2" } }, { map: { b: "2", a: "1" } }],
  [{ struct: { a: 1, b: 2 } }, { struct: { b: 2, a: 1 } }],
  [{ weight: 0.1 }, { weight: Math.fround(0.1) }],
  [{ weight: "NaN" }, { weight: "NaN" }],
])("%j equals %j", (a, b) => {
  expect(areEqual(a, b)).toBe(true);
});

test.each([
  [{ list: ["a", "b"] }, { list: ["b", "a"] }],
  [{ list: ["ab", "c"] }, { list: ["a", "bc"] }],
  [{ map: { ab: "c" } }, { map: { a: "bc" } }],
  [{ struct: { a: 1 } }, { struct: { a: "1" } }],
  [{ struct: { a: null } }, { struct: { a: "null" } }],
  [{ struct: {} }, {}],
])("%j differs from %j", (a, b) => {
  expect(areEqual(a, b)).toBe(false);
});
