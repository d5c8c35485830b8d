import assert from "node:assert/strict";
import { expect, test } from "@jest/globals";
import { compileFiles } from "../../../support/compile.js";
import { stock } from "../../../support/stock.js";
import { Random } from "../../random.js";
import { schemas } from "../../schemas.js";
import { codecFor, hex, thrownBy } from "../../support.js";

const { create, toBinary } = stock;
const registry = compileFiles(schemas);
const codecs = await Promise.all(
  ["three", "two", "edition"].map((name) => codecFor(registry.getMessage(`${name}.All`))),
);
const [three, two] = codecs;

function expectSameAsCreated(codec, data, note) {
  assert.equal(hex(codec.toBinary(data)), hex(toBinary(codec.schema, create(codec.schema, data))), note);
}

/** Turns most messages in a value into plain data, some of whose fields are left out, undefined or null. */
function loosen(value, random) {
  if (Array.isArray(value)) return value.map((item) => loosen(item, random));
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  const { $typeName, ...fields } = value;
  if ($typeName !== undefined && random.below(5) === 0) return value;
  const entries = Object.entries(fields).map(([key, child]) => [key, loosen(child, random)]);
  if ($typeName === undefined || $typeName.endsWith(".Strict")) return Object.fromEntries(entries);
  const forms = ([key, child]) => [[], [[key, undefined]], [[key, null]]][random.below(12)] ?? [[key, child]];
  return Object.fromEntries(entries.flatMap(forms));
}

test.each(codecs.map((codec) => [codec.schema.typeName, codec]))(
  "%s: writes the bytes of the message that create would make",
  (_, codec) => {
    for (let seed = 0; seed < 100; seed++) {
      const random = new Random(seed);
      expectSameAsCreated(codec, loosen(random.message(codec.schema), random), `seed ${seed}`);
    }
  },
);

class Entity {
  oneInt32 = 0;
  get oneString() {
    return "from a getter";
  }
}

test.each([
  ["nothing", {}],
  [
    "zeros, which are set where a field has presence",
    { oneInt32: 0, oneString: "", oneBytes: [], oneAll: {} },
  ],
  ["bytes as numbers", { oneBytes: [1, 255], listBytes: [[]], mapBytes: { k: [2] }, oneBytesvalue: [3] }],
  ["a oneof without a case", { choice: { case: null }, split: {} }],
  ["an instance of a class", new Entity()],
  ["inherited values", Object.create({ oneInt32: 0, oneString: "inherited" })],
  ["an object without a prototype", Object.assign(Object.create(null), { oneInt32: 1 })],
  [
    "unknown fields, which create leaves out",
    { $unknown: [{ no: 9999, wireType: 0, data: Uint8Array.of(1) }] },
  ],
  [
    "integer keys from 0 and with gaps",
    { byInt32: { 0: "a", 1: "b" }, bySint32: { 0: "a", 2: "b", "-1": "c" } },
  ],
])("takes %s", (_, data) => {
  for (const codec of codecs) expectSameAsCreated(codec, data);
});

test("a message may hold plain data", () => {
  const bytes = three.toBinary({ ...create(three.schema), oneAll: { oneInt32: 1 } });
  expect(hex(bytes)).toBe(hex(three.toBinary({ oneAll: { oneInt32: 1 } })));
});

test.each([
  ["one_string", { oneString: 0 }],
  ["one_int64", { oneInt64: 1 }],
  ["one_bytes", { oneBytes: [256] }],
  ["one_bytes", { oneBytes: new Array(1) }],
  ["one_timestamp", { oneTimestamp: new Date(0) }],
  ["one_all", { oneAll: Promise.resolve({}) }],
  ["one_all", { oneAll: create(two.schema) }],
  ["list_all[0]", { listAll: [null] }],
  ["list_string", { listString: "" }],
  ['map_string["k"]', { mapString: { k: undefined } }],
  ["map_string", { mapString: new Map([["a", "b"]]) }],
  ["choice", { choice: { case: "caseInt", value: 1 } }],
  ["choice", { choice: { caseInt32: 1 } }],
  ["choice", { choice: { value: 1 } }],
  ["choice", { choice: [] }],
  ["case_int32", { choice: { case: "caseInt32" } }],
  ["", []],
])("refuses a wrong value at %p: %p", (path, data) => {
  expect(thrownBy(() => three.toBinary(data))).toMatchObject({ code: "INVALID_VALUE", path });
});
