import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { getAllFields, getStringBytes } from "../../src/accessors/index.js";
import { coded, Kinds, Legacy } from "./schema.js";

test("getStringBytes gives UTF-8, and the default's bytes for an unset field", () => {
  expect([...getStringBytes(create(Kinds, { name: "a€" }), "name")]).toEqual([0x61, 0xe2, 0x82, 0xac]);
  expect([...getStringBytes(create(Kinds), "nickname")]).toEqual([]);
  expect([...getStringBytes(create(Legacy), "title")]).toEqual([0xc3, 0xa9]);
  expect(() => getStringBytes(create(Kinds), "count")).toThrow(coded("INVALID_ARGUMENT"));
});

test("getAllFields lists what is set, by field number", () => {
  const message = create(Kinds, {
    name: "n",
    nickname: "",
    count: 0,
    tags: ["t"],
    theChoice: { case: "big", value: 0n },
  });
  expect([...getAllFields(Kinds, message)].map(([field, value]) => [field.name, value])).toEqual([
    ["name", "n"],
    ["big", 0n],
    ["nickname", ""],
    ["tags", ["t"]],
  ]);
  expect(getAllFields(Legacy, create(Legacy)).size).toBe(0);
});
