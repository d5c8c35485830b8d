import { expect, test } from "@jest/globals";
import { LongKeyMap } from "../../src/message/index.js";

test("long keys that share a prefix, or are one, stay apart", () => {
  const keys = ["a", "a".repeat(16_384), "a".repeat(32_000), "a".repeat(32_001), `${"a".repeat(32_000)}b`];
  const map = new LongKeyMap();
  for (const [index, key] of keys.entries()) map.set(key, index);
  expect(keys.map((key) => map.get(key))).toEqual([0, 1, 2, 3, 4]);
  expect([map.size, map.get("a".repeat(48_000))]).toEqual([5, undefined]);
});
