import { expect, test } from "@jest/globals";
import { createMaskParser } from "../../src/mask/cache.js";
import { parseMask } from "../../src/mask/parse.js";
import { Widget } from "../resource/schemas.js";

test.each([
  [["labels.a,note"], ["labels.a", "note"]],
  [
    ["labels.a,labels.b", "note"],
    ["labels.a", "labels.b,note"],
  ],
])("%j and %j join to the same text, and are told apart", (first, second) => {
  const parse = createMaskParser(Widget);
  expect(parse(first).tree).not.toBe(parse(second).tree);
  expect(parse(second).problems).toEqual(parseMask(Widget, second).problems);
});

test("a mask is remembered even if the caller reuses its array", () => {
  const parse = createMaskParser(Widget);
  const paths = ["note"];
  const parsed = parse(paths);
  paths[0] = "title";
  expect(parse(["note"]) === parsed).toBe(true);
});

test("neither many masks nor large ones are kept", () => {
  const parse = createMaskParser(Widget);
  const parsed = parse(["note"]);
  for (let i = 0; i < 300; i++) parse([`labels.k${i}`]);
  expect(parse(["note"])).not.toBe(parsed);
  const large = [`labels.${"k".repeat(2000)}`];
  expect(parse(large)).not.toBe(parse(large));
});
