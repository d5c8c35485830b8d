import { toJson } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { applyReadMask } from "fieldwise";
import { message, Widget } from "../resource/schemas.js";

const widget = {
  title: "t",
  labels: { a: "1", b: "2" },
  limits: { cpu: 1, state: "s" },
  parts: [{ id: "a", note: "n" }, { id: "b" }],
  git: { url: "u", ref: "r" },
};
const read = (mask) => toJson(Widget, applyReadMask(Widget, message(Widget, widget), mask));

test.each([
  [undefined, widget],
  [["*"], widget],
  [[], {}],
  [["title", "limits.state"], { title: "t", limits: { state: "s" } }],
  [["labels.a", "labels.constructor"], { labels: { a: "1" } }],
  [["parts.*.note"], { parts: [{ note: "n" }, {}] }],
  [["git.url", "bucket", "child.title"], { git: { url: "u" } }],
])("the mask %j keeps what it covers", (mask, expected) => {
  expect(read(mask)).toEqual(expected);
});

test("an invalid mask throws with its path", () => {
  expect(() => read(["title", "nope"])).toThrow(
    expect.objectContaining({ code: "INVALID_MASK", path: "nope" }),
  );
});
