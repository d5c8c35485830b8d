// Which live element each element of a partial document's list stands for.
import { below, EACH, type MaskTree } from "../../mask/index.js";
import {
  equal,
  type Fingerprint,
  INPUT_FIELDS,
  type Location,
  omitWithin,
  type RawList,
  type RawMessage,
} from "../../message/index.js";
import { keyOf } from "../merge/pair.js";
import { type Mention, type MessageMention, valuesIn } from "./mentions.js";

/** A given element as it would come out over the live one at `source`. */
type LayOver = (element: MessageMention, source: number) => RawMessage;

interface Given {
  readonly element: MessageMention;
  readonly key: Fingerprint | undefined;
  source: number | undefined;
}

/**
 * For each given element, the index of its live counterpart: the one with its list key; without a key, one
 * that agrees with all that it mentions; and then the one that is left, if one is left on each side.
 */
export function findCounterparts(
  at: Location,
  live: RawList,
  elements: readonly MessageMention[],
  ignored: MaskTree | undefined,
  layOver: LayOver,
): (number | undefined)[] {
  if (live.length === 0) return [];
  const given = elements.map(
    (element, index): Given => ({
      element,
      key: keyOf(at.element(index), element.message),
      source: undefined,
    }),
  );
  const liveKeys = live.map((element, index) => keyOf(at.element(index), element));
  const free = new Set(live.keys());
  const pair = (one: Given, source: number): void => {
    one.source = source;
    free.delete(source);
  };

  const byKey = groupBy([...free].reverse(), (index) => [liveKeys[index]]);
  for (const one of given) {
    const source = one.key === undefined ? undefined : byKey.get(one.key)?.pop();
    if (source !== undefined) pair(one, source);
  }

  const agrees = ({ element }: Given, source: number): boolean => {
    const place = at.element(source);
    // Live never shows an INPUT_ONLY value, so those in the document are left out of the comparison.
    return equal(place, live[source], omitWithin(place, layOver(element, source), INPUT_FIELDS));
  };
  const keyless = given.filter(({ key }) => key === undefined);
  const inOrder = [...free];
  if (keyless.length === free.size && keyless.every((one, i) => agrees(one, inOrder[i] ?? 0))) {
    for (const [i, one] of keyless.entries()) pair(one, inOrder[i] ?? 0);
  } else if (keyless.length > 0 && given.length + live.length > 2) {
    for (const [one, candidates] of candidatesFor(keyless, live, free, ignored)) {
      const source = candidates.findLast((index) => free.has(index) && agrees(one, index));
      if (source !== undefined) pair(one, source);
      while (candidates.length > 0 && !free.has(candidates.at(-1) ?? 0)) candidates.pop();
    }
  }

  const unpaired = given.filter(({ source }) => source === undefined);
  // If several elements are unpaired, those with a key are new, so only a keyless one can take the last live element.
  const [last, another] = unpaired.length > 1 ? unpaired.filter(({ key }) => key === undefined) : unpaired;
  const [left] = free;
  if (last !== undefined && another === undefined && left !== undefined && free.size === 1) {
    // Two different keys are two different elements.
    if (last.key === undefined || liveKeys[left] === undefined) pair(last, left);
  }
  return given.map(({ source }) => source);
}

/**
 * For each element, the live ones that share its rarest value. This avoids comparing every pair in a long list.
 * Elements with the fewest candidates come first. Each list of candidates ends with those that have the fewest values,
 * and the caller tries them from the end.
 */
function candidatesFor(
  given: readonly Given[],
  live: RawList,
  free: ReadonlySet<number>,
  ignored: MaskTree | undefined,
): [Given, number[]][] {
  const rules = given[0]?.element.rules;
  const liveFacts = live.map((element, i) =>
    rules && free.has(i) ? factsOf(valuesIn(rules, element), ignored) : [],
  );
  const size = (index: number): number => liveFacts[index]?.length ?? 0;
  const all = [...free].sort((a, b) => size(b) - size(a) || b - a);
  const byFact = groupBy(all, (index) => liveFacts[index] ?? []);
  return given
    .map((one) => {
      const facts = factsOf(one.element, ignored);
      const holders = facts.map((fact) => byFact.get(fact) ?? []);
      return { one, facts, rarest: holders.reduce((a, b) => (b.length < a.length ? b : a), all) };
    })
    .sort((a, b) => a.rarest.length - b.rarest.length || b.facts.length - a.facts.length)
    .map(({ one, rarest }) => [one, rarest]);
}

/** The values in a mention, each with the name it stands under. An element that agrees with it has them all. */
function factsOf(mention: Mention, ignored: MaskTree | undefined, name = "", facts: string[] = []): string[] {
  if (ignored !== undefined && ignored.children === undefined) return facts;
  switch (mention.kind) {
    case "message":
      for (const [field, part] of mention.fields) {
        if (field.outputOnly || field.inputOnly || field.normalize) continue;
        factsOf(part, ignored && below(ignored, field.desc), field.desc.name, facts);
      }
      break;
    case "entries":
      for (const [key, part] of mention.entries) factsOf(part, ignored && below(ignored, key), key, facts);
      break;
    case "elements":
      for (const part of mention.elements) factsOf(part, ignored && below(ignored, EACH), name, facts);
      break;
    case "value":
      for (const value of [mention.value].flat())
        if (value !== undefined) facts.push(`${name}=${roughText(value)}`);
  }
  return facts;
}

/** A text that equal values share. Unequal ones may share it too, since it only narrows the search. */
function roughText(value: unknown): string {
  if (typeof value === "number") return String(Math.fround(value));
  if (typeof value !== "object" || value === null) return String(value);
  const scalars = Object.values(value).filter((inner) => inner !== undefined && typeof inner !== "object");
  return scalars.map(roughText).sort().join();
}

function groupBy<Label>(
  indexes: readonly number[],
  labelsOf: (index: number) => Label[],
): Map<Label, number[]> {
  const groups = new Map<Label, number[]>();
  for (const index of indexes) {
    for (const label of labelsOf(index)) {
      const group = groups.get(label);
      if (group === undefined) groups.set(label, [index]);
      else group.push(index);
    }
  }
  return groups;
}
