import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { mapView } from "../../src/accessors/index.js";
import { stock } from "../support/stock.js";
import { coded, Kinds, Part } from "./schema.js";

const overTheWire = (message) => stock.fromBinary(Kinds, stock.toBinary(Kinds, message));

test.each([
  ["tasks", [-(2 ** 31), 0, 7], create(Part, { id: "a" })],
  ["byId", [0n, 2n ** 53n + 1n, 2n ** 64n - 1n], "a"],
  ["byFlag", [false, true], 0],
  ["labels", ["", "1", "constructor", "__proto__", "toString"], "a"],
])("the keys of %s keep their type, also across the wire", (name, keys, value) => {
  const message = create(Kinds);
  for (const key of keys) mapView(Kinds, message, name).set(key, value);
  const view = mapView(Kinds, overTheWire(message), name);
  expect(view.size).toBe(keys.length);
  expect(new Set(view.keys())).toEqual(new Set(keys));
  expect(new Map(view)).toEqual(new Map(keys.map((key) => [key, value])));
  for (const key of keys) expect(view.getOrThrow(key)).toEqual(value);
});

test.each(["constructor", "__proto__", "hasOwnProperty"])("%s is absent until it is set", (key) => {
  const message = create(Kinds);
  const labels = mapView(Kinds, message, "labels");
  expect([labels.has(key), labels.get(key), labels.getOrDefault(key, 1), labels.delete(key)]).toEqual([
    false,
    undefined,
    1,
    false,
  ]);
  expect(() => labels.getOrThrow(key)).toThrow(coded("NOT_FOUND"));
  expect(labels.set(key, "a").get(key)).toBe("a");
  expect(labels.delete(key)).toBe(true);
  expect(Object.keys(message.labels)).toEqual([]);
});

test("a zero value is not replaced by the fallback", () => {
  expect(mapView(Kinds, create(Kinds, { byFlag: { true: 0 } }), "byFlag").getOrDefault(true, 9)).toBe(0);
});

test("a view follows the message, even when the whole map is replaced", () => {
  const message = create(Kinds);
  const view = mapView(Kinds, message, "byId");
  message.byId = { 5: "five" };
  const visited = [];
  view.forEach((value, key, map) => {
    visited.push(value, key, map === view);
  });
  expect(visited).toEqual(["five", 5n, true]);
  expect([...view.values()]).toEqual(["five"]);
});

test("a missing key is named, as printable text", () => {
  expect(() => mapView(Kinds, create(Kinds), "byId").getOrThrow(3n)).toThrow("by_id[3]: no such key");
  expect(() => mapView(Kinds, create(Kinds), "labels").getOrThrow("\x1b")).toThrow('labels["\\u001b"]');
});

test("a key of the wrong type is an error, not a miss", () => {
  const message = create(Kinds);
  expect(() => mapView(Kinds, message, "byId", "string")).toThrow("keys are of type bigint, not string");
  expect(() => mapView(Kinds, message, "byId").has(1)).toThrow(coded("INVALID_ARGUMENT"));
  expect(() => mapView(Kinds, message, "byId").set("x", "")).toThrow(coded("INVALID_ARGUMENT"));
});

test.each([
  ["tasks", 1.5, "int32"],
  ["tasks", 2 ** 31, "int32"],
  ["byId", -1n, "uint64"],
  ["byId", 2n ** 64n, "uint64"],
])("%s refuses the key %s, which the wire cannot carry", (name, key, type) => {
  expect(() => mapView(Kinds, create(Kinds), name).set(key, "")).toThrow(`does not fit the type ${type}`);
});

test.each([
  ["labels", "a", null, "string, found null"],
  ["labels", "a", undefined, "string, found undefined"],
  ["byFlag", true, "1", "int32, found string"],
  ["tasks", 1, null, "test.Part, found null"],
  ["tasks", 1, { id: "a" }, "test.Part, found object"],
])("%s[%j] refuses the value %j", (name, key, value, problem) => {
  const view = mapView(Kinds, create(Kinds), name);
  expect(() => view.set(key, value)).toThrow(coded("INVALID_VALUE"));
  expect(() => view.putAll([[key, value]])).toThrow(problem);
  expect(view.size).toBe(0);
});

test("putAll adds to the entries, all or nothing, and clear removes them", () => {
  const message = create(Kinds, { labels: { a: "1", b: "1" } });
  const labels = mapView(Kinds, message, "labels");
  labels.putAll(new Map().set("b", "2").set("__proto__", "2")).putAll(labels);
  expect(() => labels.putAll(Object.entries({ c: "3", d: null }))).toThrow("found null");
  expect(() => labels.putAll({ c: "3" })).toThrow("Object.entries()");
  expect([...labels].join(" ")).toBe("a,1 b,2 __proto__,2");
  labels.clear();
  expect(Object.keys(message.labels)).toEqual([]);
});

test("only a map field of the schema's own message has a view", () => {
  expect(() => mapView(Kinds, create(Kinds), "tags")).toThrow('test.Kinds has no map field "tags"');
  expect(() => mapView(Kinds, create(Part), "labels")).toThrow(coded("INVALID_VALUE"));
});
