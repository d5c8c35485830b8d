import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { Corners, labels, message, Widget } from "../schemas.js";

const withUnknown = (resource) =>
  Object.assign(resource, { $unknown: [{ no: 999, wireType: 0, data: Uint8Array.of(1) }] });

test("a oneof that looks unset beside unknown fields cannot be set, at any depth", () => {
  const stored = message(Widget, { child: {} });
  withUnknown(stored.child);
  const patch = message(Widget, { child: { git: { url: "u" } } });
  expect(labels(defineResource(Widget).validateUpdate(stored, patch))).toEqual(["NEWER_SCHEMA child.source"]);
});

test("a oneof with a known case can be switched beside unknown fields", () => {
  const stored = withUnknown(message(Widget, { bucket: { url: "b" } }));
  expect(defineResource(Widget).validateUpdate(stored, message(Widget, { git: { url: "u" } }))).toEqual([]);
});

test("an INPUT_ONLY member beside unknown fields is refused by a server, and unverifiable for a client", () => {
  const corners = defineResource(Corners);
  const [stored, patch] = [withUnknown(message(Corners, {})), message(Corners, { password: "p" })];
  expect(labels(corners.validateUpdate(stored, patch))).toEqual(["NEWER_SCHEMA auth"]);
  expect(corners.planUpdate(stored, patch)).toMatchObject({ violations: [], unverifiable: ["password"] });
});
