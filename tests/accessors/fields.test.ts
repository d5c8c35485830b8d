import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { findInitializationErrors, getAllFields, getStringBytes } from "../../src/accessors/index.js";
import { coded, Edition, Kinds, Legacy } from "./schema.js";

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

test("findInitializationErrors finds missing required fields in every kind of container", () => {
  const message = create(Legacy, {
    child: { id: "", child: {} },
    items: [{ id: "a" }, {}],
    byName: { k: {} },
    pick: { case: "nested", value: {} },
  });
  expect(findInitializationErrors(Legacy, message)).toEqual([
    "id",
    "child.child.id",
    "items[1].id",
    'by_name["k"].id',
    "nested.id",
  ]);
  expect(findInitializationErrors(Edition, create(Edition))).toEqual(["id"]);
  expect(findInitializationErrors(Edition, create(Edition, { id: 0 }))).toEqual([]);
  expect(findInitializationErrors(Kinds, create(Kinds, { extra: { a: [1] } }))).toEqual([]);
});

test("findInitializationErrors refuses a cycle", () => {
  const message = create(Legacy, { id: "a" });
  message.items.push(message);
  expect(() => findInitializationErrors(Legacy, message)).toThrow(coded("LIMIT_EXCEEDED"));
});
