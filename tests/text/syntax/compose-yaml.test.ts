import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { isAlias, isCollection, isPair } from "yaml";
import { composeYaml } from "../../../src/text/syntax/compose-yaml.js";

const example = (name) => new URL(`../../../examples/${name}`, import.meta.url);
const SAMPLES = [
  readFileSync(example("desired.yaml"), "utf8"),
  readFileSync(example("cluster.json"), "utf8"),
  `a: ${"x".repeat(1100)}\nb:\n# note\nc: &c\n  - 1\n  # note\n  - - 2\n    - 3\n    - !!str 4\n  -\n  - *c\n? d\n: |\n  e\nf:\ng: 1\n`,
  `- [a, ${"x".repeat(1100)},b: c,"d", [e, f, g, h], # note\n  &i i, ? j, {k, l: , m: n, "o":p,}, q, ]\n- r\n- s\n- t`,
];

function outline(node) {
  if (isPair(node)) return [outline(node.key), outline(node.value)];
  if (isCollection(node)) return [node.constructor.name, node.anchor, node.range[0], node.items.map(outline)];
  return node && [isAlias(node), node.source, node.type, node.anchor, node.tag, node.range[0]];
}

function read(text, batch) {
  try {
    return composeYaml(text, batch).map(({ contents }) => outline(contents));
  } catch (error) {
    return error.code;
  }
}

test.each(SAMPLES.map((text, index) => [index, text]))("sample %i reads alike in batches", (_, text) => {
  const whole = read(text, Infinity);
  expect(whole).toHaveLength(1);
  for (const batch of [1, 2, 7, 50]) expect(read(text, batch)).toEqual(whole);
});

test("a damaged file gets the same verdict in batches", () => {
  const mark = fc.constantFrom("", ...' \n\t,:-?#[]{}"&', ": ", "- ", "\n  ", " #\n");
  const edit = fc.tuple(fc.nat(), fc.nat(2), mark);
  fc.assert(
    fc.property(
      fc.constantFrom(...SAMPLES),
      edit,
      fc.integer({ min: 1, max: 9 }),
      (sample, [seed, cut, put], batch) => {
        const text = sample.replace(/x{1100}/, "x");
        const at = seed % text.length;
        const damaged = text.slice(0, at) + put + text.slice(at + cut);
        expect(read(damaged, batch)).toEqual(read(damaged, Infinity));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
