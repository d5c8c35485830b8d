import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { findInitializationErrors } from "../../src/accessors/index.js";
import { compile } from "../support/compile.js";
import { coded, Edition, Kinds, Legacy } from "./schema.js";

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

test("findInitializationErrors goes through messages with no required field of their own, and skips the rest", () => {
  const Outer = compile(
    `message Outer { optional Middle middle = 1; optional Loop loop = 2; }
     message Middle { optional Outer outer = 1; repeated Inner inners = 2; }
     message Inner { required int32 id = 1; }
     message Loop { optional Loop next = 1; }`,
    'syntax = "proto2";',
  ).getMessage("test.Outer");
  const message = create(Outer, { middle: { outer: { middle: { inners: [{}] } } }, loop: {} });
  message.loop.next = message.loop;
  expect(findInitializationErrors(Outer, message)).toEqual(["middle.outer.middle.inners[0].id"]);
});
