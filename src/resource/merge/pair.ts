// Which element of a stored list each element of a patch's list stands for. Position never decides.
import {
  expectMessage,
  type Fingerprint,
  fingerprint,
  isBlank,
  type Location,
  LongKeyMap,
  type RawList,
  type RawMessage,
  read,
} from "../../message/index.js";
import { type ElementChanges, NEW_ELEMENT } from "./edit.js";

/** The list key of the element at `at`, or undefined if it has none or an empty one. */
export function keyOf(at: Location, element: RawMessage): Fingerprint | undefined {
  const { message, listKey } = at.field;
  if (message === undefined || listKey === undefined) return undefined;
  expectMessage(message, at, element);
  const key = read(element, listKey);
  if (isBlank(listKey, key)) return undefined;
  return listKey.normalize ? listKey.normalize(key) : key;
}

/** The fingerprint of an element without its sticky fields, which a client cannot be expected to send. */
export function looksOf(at: Location, element: RawMessage): Fingerprint {
  return fingerprint(at, element, true);
}

/** Whether two elements are equal but for sticky fields. */
export function looksAlike(at: Location, a: RawMessage, b: RawMessage): boolean {
  return looksOf(at, a) === looksOf(at, b);
}

/** What identifies the element at an index of a list. An element with no label takes no part in a round. */
type Label = (list: RawList, index: number) => Fingerprint | undefined;

/**
 * Pairs elements by key, or by their looks where the patch gives none. Those before `start` stay in place.
 * `startsDiffer` says that the two at `start` are known not to be a pair.
 */
export function pairElements(
  at: Location,
  stored: RawList,
  patch: RawList,
  start: number,
  startsDiffer = false,
): ElementChanges {
  const sources = new Int32Array(patch.length).fill(NEW_ELEMENT);
  for (let index = 0; index < start; index++) sources[index] = index;
  const taken = new Uint8Array(stored.length).fill(1, 0, start);
  let paired = start;
  const isSettled = startsDiffer && stored.length === start + 1 && patch.length === start + 1;

  /** Pairs the remaining elements that have equal labels, in order of occurrence. */
  function pair(storedLabel: Label, patchLabel: Label): void {
    if (isSettled || paired === stored.length || paired === patch.length) return;
    // For each label, a linked list of the stored elements that have it.
    const first = new LongKeyMap<Fingerprint, number | undefined>();
    const next: (number | undefined)[] = Array(stored.length);
    for (let index = stored.length - 1; index >= start; index--) {
      const label = taken[index] ? undefined : storedLabel(stored, index);
      if (label === undefined) continue;
      next[index] = first.get(label);
      first.set(label, index);
    }
    for (let index = start; index < patch.length && first.size > 0 && paired < stored.length; index++) {
      const label = sources[index] === NEW_ELEMENT ? patchLabel(patch, index) : undefined;
      const source = label === undefined ? undefined : first.get(label);
      if (label === undefined || source === undefined) continue;
      first.set(label, next[source]);
      sources[index] = source;
      taken[source] = 1;
      paired++;
    }
  }

  const key: Label = (list, index) => keyOf(at.element(index), list[index]);
  const looks: Label = (list, index) => looksOf(at.element(index), list[index]);
  const looksIfKeyless: Label = (list, index) =>
    key(list, index) === undefined ? looks(list, index) : undefined;
  const looksIfKeyed: Label = (list, index) =>
    key(list, index) === undefined ? undefined : looks(list, index);
  const { listKey, unordered } = at.field;
  if (listKey !== undefined) pair(key, key);
  // A key that the server never gave out is dropped, so the element may be stored without one already.
  if (listKey?.outputOnly) pair(looksIfKeyless, looksIfKeyed);
  if (listKey?.outputOnly || listKey?.sticky) {
    // Such a key is no part of an element's looks, so an element sent without it can be one that has it.
    const before = { sources: sources.slice(), taken: taken.slice(), paired };
    pair(looks, looksIfKeyless);
    if (stored.some((_, index) => !taken[index] && key(stored, index) === undefined)) {
      // That dropped a stored element with no key, which has the better claim. Try again, with those first.
      sources.set(before.sources);
      taken.set(before.taken);
      paired = before.paired;
      pair(looksIfKeyless, looksIfKeyless);
      pair(looks, looksIfKeyless);
    }
  } else {
    pair(looksIfKeyless, looksIfKeyless);
  }

  const removed: number[] = [];
  for (let index = start; index < stored.length; index++) if (!taken[index]) removed.push(index);
  return { sent: patch, sources, removed, reorders: !unordered && !keepsOrder(sources) };
}

function keepsOrder(sources: Int32Array): boolean {
  let latest = NEW_ELEMENT;
  for (const source of sources) {
    if (source === NEW_ELEMENT) continue;
    if (source < latest) return false;
    latest = source;
  }
  return true;
}
