import { create, toJson } from "@bufbuild/protobuf";
import { OptionSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { applyReadMask, defineResource, subtractMasks } from "fieldwise";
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
  [{ paths: [] }, widget],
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

test.each([["secret"], ["parts.*.token"], ["slots.1.token"]])(
  "%s is INPUT_ONLY, and cannot be read",
  (path) => {
    expect(() => read([path])).toThrow(expect.objectContaining({ code: "INVALID_MASK", path }));
  },
);

test("a mask that only covers an INPUT_ONLY field leaves it out", () => {
  const stored = message(Widget, { title: "t", note: "n", secret: "s" });
  expect(applyReadMask(Widget, stored, subtractMasks(Widget, ["*"], ["note"]))).toEqual(
    message(Widget, { title: "t" }),
  );
});

test("prepareResponse takes a read mask, and knows the resource's own secrets", () => {
  const widgets = defineResource(Widget, { behaviors: { "widgets.v1.Widget.note": ["INPUT_ONLY"] } });
  expect(widgets.prepareResponse(message(Widget, widget), ["title"])).toEqual(
    message(Widget, { title: "t" }),
  );
  expect(() => widgets.prepareResponse(message(Widget, widget), ["note"])).toThrow("note: is INPUT_ONLY");
});

test("an Any of an unknown type is refused if the mask covers it, since it could hold a secret", () => {
  const option = create(OptionSchema, {
    name: "n",
    value: { typeUrl: "x/acme.Login", value: Uint8Array.of(8, 1) },
  });
  expect(() => applyReadMask(OptionSchema, option, ["*"])).toThrow(
    expect.objectContaining({ code: "NOT_FOUND", path: "value" }),
  );
  expect(applyReadMask(OptionSchema, option, ["name"])).toEqual(create(OptionSchema, { name: "n" }));
});
