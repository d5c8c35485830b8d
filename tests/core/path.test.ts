import { inspect } from "node:util";
import { expect, test } from "@jest/globals";
import { defineResource, toMaskPaths, toPropertyPath } from "fieldwise";
import { message, Widget } from "../resource/schemas.js";

const widgets = defineResource(Widget);
const plan = (live, desired) =>
  widgets.planUpdate(message(Widget, { title: "t", ...live }), message(Widget, { title: "t", ...desired }));

test.each([
  [{}, { labels: { "k8s.io/x": "1" } }, 'labels["k8s.io/x"]', "labels.`k8s.io/x`", ["labels", "k8s.io/x"]],
  [{}, { slots: { "-5": { id: "a" } } }, "slots[-5]", "slots.-5", ["slots", "-5"]],
  [
    { parts: [{ id: "a" }] },
    { parts: [{ id: "a", note: "n" }] },
    "parts[0].note",
    "parts",
    ["parts", 0, "note"],
  ],
  [{ git: { url: "a" } }, { git: { url: "b" } }, "git.url", "git.url", ["source", "value", "url"]],
  [{}, { addressLine1: "a" }, "address_line_1", "address_line_1", ["addressLine1"]],
])("a change from %j to %j is at %s", (live, desired, path, maskPath, properties) => {
  const [change] = plan(live, desired).changes;
  expect([change.path, toMaskPaths(change.fieldPath), toPropertyPath(change.fieldPath)]).toEqual([
    path,
    [maskPath],
    properties,
  ]);
});

test("the mask of a oneof has each of its members", () => {
  const [{ fieldPath }] = plan({ image: "i" }, {}).violations;
  expect([toMaskPaths(fieldPath), toPropertyPath(fieldPath)]).toEqual([
    ["git", "bucket", "image", "resolved"],
    ["source"],
  ]);
});

test("a plan is fit to log, to serialize and to compare", () => {
  const result = plan({ region: "a" }, { region: "b", secret: "hunter2" });
  expect(JSON.parse(JSON.stringify(result))).toStrictEqual(result);
  expect(inspect(result, { depth: null })).not.toMatch(/hunter2|fieldKind/);
});
