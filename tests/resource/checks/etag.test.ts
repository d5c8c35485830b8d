import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { Corners, labels, message, Server, Widget, widgets } from "../schemas.js";

const Policy = widgets.getMessage("widgets.v1.Policy");

test.each([
  [Widget, "2", []],
  [Widget, "1", ["ETAG_MISMATCH etag"]],
  [Widget, "", []],
  [Widget, undefined, []],
  [Policy, "", ["REQUIRED etag"]],
])("checkEtag of a $name with %#", (schema, etag, expected) => {
  expect(labels(defineResource(schema).checkEtag(message(schema, { etag: "2" }), etag))).toEqual(expected);
});

test("an etag of bytes takes bytes", () => {
  const check = (etag) => labels(defineResource(Corners).checkEtag(message(Corners, { etag: "AQ==" }), etag));
  expect([check(Uint8Array.of(1)), check(Uint8Array.of(2))]).toEqual([[], ["ETAG_MISMATCH etag"]]);
  expect(() => check("AQ==")).toThrow("must be a Uint8Array");
});

test("a resource without an etag cannot pass the check by accident", () => {
  expect(() => defineResource(Server).checkEtag(message(Server, {}), "1")).toThrow("has no etag field");
});

test("a plan sends live's etag, so it is not missing", () => {
  const plan = defineResource(Policy).planUpdate(
    message(Policy, { etag: "2" }),
    message(Policy, { note: "n" }),
  );
  expect([plan.violations, plan.patch.etag]).toEqual([[], "2"]);
});
