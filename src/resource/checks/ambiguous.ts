// AMBIGUOUS_ELEMENT. Without a key, an edited list element looks like one removed and another added. Guessing that
// they are the same could hand a secret to another element, so we refuse where the answer matters.
import { addViolation, isFull, type Violation } from "../../core/index.js";
import {
  expectDepth,
  type Fingerprint,
  fieldOf,
  fieldViolation,
  forEachValue,
  isEmpty,
  Location,
  LongKeyMap,
  type RawList,
  type RawMessage,
  type RawValue,
  read,
} from "../../message/index.js";
import type { FieldRules } from "../../schema/index.js";
import { type Edit, type ElementChanges, NEW_ELEMENT } from "../merge/edit.js";
import { keyOf, looksOf } from "../merge/pair.js";
import { type HeldValue, HeldValues } from "./held-values.js";

/**
 * Reports each edited list in which a guess could lose or misplace a value. In a plan, a new element keeps its
 * unknown fields, because the server may know them, so repeating those of a dropped element is enough.
 */
export function checkElements(edits: readonly Edit[], isPlan: boolean, violations: Violation[]): void {
  for (const { at, before, parts, elements } of edits) {
    if (at.field.immutable || isFull(violations)) continue;
    const problem = elements?.removed.length ? ambiguity(at, before, elements, isPlan) : undefined;
    if (problem !== undefined) {
      const waysOut = `remove and add in separate updates, edit by position with a mask such as ${at.field.desc.name}.*.field, or give the list a key`;
      addViolation(violations, fieldViolation(at, "AMBIGUOUS_ELEMENT", `${problem}, ${waysOut}`));
    }
    if (parts.length > 0) checkElements(parts, isPlan, violations);
  }
}

/** For the message of a violation: which value could be lost and how to keep it. Undefined if none could. */
function ambiguity(
  list: Location,
  stored: RawList,
  elements: ElementChanges,
  isPlan: boolean,
): string | undefined {
  const { sent, sources, removed } = elements;
  const dropped: RawMessage[] = removed.map((index) => stored[index]);
  const added = sent.filter(
    (element, i) => sources[i] === NEW_ELEMENT && keyOf(list.element(i), element) === undefined,
  );
  const nameOf = ({ at, unknownNumber }: HeldValue): string =>
    unknownNumber === undefined ? withinElement(list, at) : `the unknown field ${unknownNumber}`;
  if (added.length > 0) {
    const edited = "cannot tell whether an element without a key was edited or replaced";
    const secret = unsentSecret(list, dropped, added);
    if (secret !== undefined) {
      return `${edited}, and its INPUT_ONLY ${withinElement(list, secret)} would be lost; send that in each new element`;
    }
    const value = unrepeatedValue(list, dropped, added, isPlan);
    if (value?.unknownNumber !== undefined)
      return `${edited}, and ${nameOf(value)} would be lost; use the newer schema`;
    if (value !== undefined) return `${edited}, and its ${nameOf(value)} is IMMUTABLE; keep that value`;
  }
  const value = differenceOfTwins(list, stored, elements);
  if (value === undefined) return undefined;
  const wayOut =
    value.unknownNumber === undefined ? "send that in those that stay" : "use a schema that has it";
  return `cannot tell which of several like elements was removed, and they differ in ${nameOf(value)}; ${wayOut}`;
}

/** The fields that lead from an element of `list` to `at`. */
function withinElement(list: Location, at: Location): string {
  const { name } = at.field.desc;
  const { parent } = at;
  return parent === undefined || parent.depth <= list.depth ? name : `${withinElement(list, parent)}.${name}`;
}

/**
 * An INPUT_ONLY field that one of `dropped` holds and one of `added` does not set. All are messages of the field at
 * `at`. Both sets are descended at once, field by field, because comparing each pair would take quadratic time.
 */
function unsentSecret(
  at: Location,
  dropped: readonly RawMessage[],
  added: readonly (RawMessage | undefined)[],
): Location | undefined {
  expectDepth(at, at.depth);
  for (const member of at.field.message?.leadingTo.inputOnly ?? []) {
    const valuesByField = new Map<FieldRules, RawValue[]>();
    for (const message of dropped) {
      const field = fieldOf(message, member);
      const value = field && read(message, field);
      if (field === undefined || field.outputOnly || isEmpty(field, value)) continue;
      if (!valuesByField.has(field)) valuesByField.set(field, []);
      valuesByField.get(field)?.push(value);
    }
    for (const [field, held] of valuesByField) {
      const here = new Location(at, field);
      const sent = added.map((message) =>
        message && fieldOf(message, member) === field ? read(message, field) : undefined,
      );
      if (field.inputOnly && sent.some((value) => isEmpty(field, value))) return here;
      if (field.inputOnly || field.message === undefined) continue;
      for (const group of field.shape === "single"
        ? [{ dropped: held, added: sent }]
        : groupElements(here, held, sent)) {
        const secret = unsentSecret(here, group.dropped, group.added);
        if (secret !== undefined) return secret;
      }
    }
  }
  return undefined;
}

interface Group {
  readonly dropped: RawMessage[];
  /** Holds undefined if some list or map has no counterpart of the dropped elements. */
  readonly added: (RawMessage | undefined)[];
}

/**
 * Groups the elements of several lists or maps with their counterparts: those with the same key or, with no key, equal
 * ones.
 */
function groupElements(at: Location, held: readonly RawValue[], sent: readonly RawValue[]): Group[] {
  const keyAt = (element: RawMessage, where: Location): Fingerprint | undefined =>
    at.field.shape === "map" ? where.subscript : keyOf(where, element);
  // `owners` holds the index in `sent` of each list or map that has a counterpart of the group's elements.
  const groups: (Group & { isKeyless: boolean; owners: Set<number> })[] = [];
  const byLabel = new LongKeyMap<string, (typeof groups)[number]>();
  const labelOf = (element: RawMessage, where: Location): string => {
    const key = keyAt(element, where);
    return key === undefined ? `looks ${looksOf(where, element)}` : `key ${key}`;
  };
  for (const collection of held) {
    forEachValue(at, collection, (element, where) => {
      const label = labelOf(element, where);
      const group = byLabel.get(label) ?? {
        dropped: [],
        added: [],
        isKeyless: keyAt(element, where) === undefined,
        owners: new Set(),
      };
      if (group.dropped.push(element) === 1) groups.push(group);
      byLabel.set(label, group);
    });
  }
  const lost: Group = { dropped: [], added: [undefined] };
  // A keyless element without a counterpart may have been edited into any keyless one.
  const edited: Group = { dropped: [], added: [] };
  for (const [owner, collection] of sent.entries()) {
    const count = edited.added.length;
    forEachValue(at, collection, (element, where) => {
      const group = byLabel.get(labelOf(element, where));
      group?.added.push(element);
      group?.owners.add(owner);
      if (keyAt(element, where) === undefined) edited.added.push(element);
    });
    if (edited.added.length === count) edited.added.push(undefined);
  }
  const matched = groups.filter(({ owners }) => owners.size === sent.length);
  for (const { dropped, isKeyless, owners } of groups) {
    if (owners.size < sent.length)
      for (const element of dropped) (isKeyless ? edited : lost).dropped.push(element);
  }
  return [...matched, edited, lost];
}

/** An IMMUTABLE or unknown value of a dropped element, if no single added element repeats all of them. */
function unrepeatedValue(
  list: Location,
  dropped: readonly RawMessage[],
  added: readonly RawMessage[],
  isPlan: boolean,
): HeldValue | undefined {
  const values = new HeldValues(list, "immutable");
  const atStake = dropped.map((element) => values.of(element)).filter((held) => held.length > 0);
  if (atStake.length === 0) return undefined;
  // For each value, the sets of values of the added elements that have it.
  const holders = new Map<number, Set<number>[]>();
  for (const element of added) {
    const ids = values
      .of(element)
      .flatMap(({ id, unknownNumber }) => (isPlan || unknownNumber === undefined ? id : []));
    const repeated = ids.length > 0 ? new Set(ids) : undefined;
    for (const id of repeated ?? []) {
      if (!holders.has(id)) holders.set(id, []);
      if (repeated) holders.get(id)?.push(repeated);
    }
  }
  const holdersOf = ({ id }: HeldValue): Set<number>[] => holders.get(id) ?? [];
  for (const held of atStake) {
    // An added element that has all the values has the rarest one, so only the elements that have that one are
    // checked.
    const rarest = held.reduce((a, b) => (holdersOf(b).length < holdersOf(a).length ? b : a));
    if (!holdersOf(rarest).some((repeated) => held.every(({ id }) => repeated.has(id)))) return rarest;
  }
  return undefined;
}

/**
 * Finds a sticky or unknown value that differs between twins: a keyless element that stays, and a dropped one that is
 * otherwise equal. The patch cannot say which of the two it keeps, so the result would depend on a guess.
 */
function differenceOfTwins(
  list: Location,
  stored: RawList,
  { sent, sources, removed }: ElementChanges,
): HeldValue | undefined {
  const survivors = [...sources.keys()].filter(
    (i) => sources[i] !== NEW_ELEMENT && keyOf(list.element(i), sent[i]) === undefined,
  );
  if (survivors.length === 0) return undefined;
  const values = new HeldValues(list, "sticky");
  const twins = new Map<Fingerprint, { dropped: RawMessage[]; compared: Set<string> }>();
  for (const index of removed) {
    const looks = looksOf(list.element(index), stored[index]);
    if (!twins.has(looks)) twins.set(looks, { dropped: [], compared: new Set() });
    twins.get(looks)?.dropped.push(stored[index]);
  }
  for (const index of survivors) {
    const { dropped = [], compared } = twins.get(looksOf(list.element(index), sent[index])) ?? {};
    if (compared === undefined) continue;
    // What the patch sets comes out the same whichever element it is paired with.
    const overwritten = new Set(
      values
        .of(sent[index])
        .flatMap(({ place, unknownNumber }) => (unknownNumber === undefined ? place : [])),
    );
    const inherited = (element: RawMessage): HeldValue[] =>
      values.of(element).filter(({ place }) => !overwritten.has(place));
    const own = inherited(stored[sources[index] ?? 0]);
    // Survivors with the same values get the same answer, so many twins are not compared with each other in turn.
    const outcome = `${[...overwritten]} ${own.map(({ id }) => id)}`;
    if (compared.has(outcome)) continue;
    compared.add(outcome);
    for (const twin of dropped) {
      const other = inherited(twin);
      const difference = firstMissing(own, other) ?? firstMissing(other, own);
      if (difference !== undefined) return difference;
    }
  }
  return undefined;
}

function firstMissing(values: readonly HeldValue[], among: readonly HeldValue[]): HeldValue | undefined {
  const ids = new Set(among.map(({ id }) => id));
  return values.find(({ id }) => !ids.has(id));
}
