import assert from "node:assert/strict";
import { expect, test } from "@jest/globals";
import { decodeDelimited, encodeDelimited } from "../../../../src/wire/index.js";
import { compile } from "../../../support/compile.js";
import { codecFor, field, thrownBy } from "../../support.js";

const types = compile(
  `import "google/protobuf/struct.proto";
  enum Kind { ONE = 1; }
  message Node {
    repeated Node children = 1;
    map<int32, string> names = 2;
    optional google.protobuf.Struct json = 3;
    repeated Kind kinds = 4;
    repeated group Part = 5 {}
  }`,
  'syntax = "proto2";',
);
const codec = await codecFor(types.getMessage("test.Node"));

test.each([
  ["list elements", 4, codec.toBinary({ children: [{}, { children: [{}] }] })],
  ["map entries", 3, codec.toBinary({ names: { 1: "a", 2: "b" } })],
  ["a Struct's entries, values and lists", 7, codec.toBinary({ json: { a: [1, 2] } })],
  ["groups", 3, codec.toBinary({ part: [{}, {}] })],
  ["unknown fields", 3, Uint8Array.of(0x78, 1, 0x78, 2)],
  ["numbers that a closed enum lacks", 3, field(4, [7, 1, 8])],
])("maxMessages counts %s", (_, count, bytes) => {
  assert.deepEqual(codec.fromBinary(bytes, { maxMessages: count }), codec.fromBinary(bytes));
  expect(thrownBy(() => codec.fromBinary(bytes, { maxMessages: count - 1 })).code).toBe("LIMIT_EXCEEDED");
});

test("decoding stops at the first message too many", () => {
  const bytes = Buffer.alloc(2e6, field(1));
  const error = thrownBy(() => codec.fromBinary(bytes, { maxMessages: 100 }));
  expect(error).toMatchObject({ code: "LIMIT_EXCEEDED", path: "children[99]", offset: 199 });
});

test("the index that map passes is no limit, and neither is Infinity", () => {
  const bytes = codec.toBinary({ children: [{}, {}] });
  const nodes = [...[bytes, bytes].map(codec.fromBinary), codec.fromBinary(bytes, { maxMessages: Infinity })];
  expect(nodes.map(({ children }) => children.length)).toEqual([2, 2, 2]);
});

test.each([0, -1, Number.NaN, "5"])("maxMessages cannot be %p", (maxMessages) => {
  expect(thrownBy(() => codec.fromBinary(new Uint8Array(), { maxMessages })).code).toBe("INVALID_ARGUMENT");
});

test("in a stream, the limit is for each message", async () => {
  const stream = encodeDelimited(codec, [{ children: [{}] }, { children: [{}] }, { children: [{}, {}] }]);
  const nodes = decodeDelimited(codec, stream, { maxMessages: 2 });
  for (let i = 0; i < 2; i++) expect((await nodes.next()).value.children).toHaveLength(1);
  await expect(nodes.next()).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
});
