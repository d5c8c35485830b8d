// Which element of a stored list each element of a patch's list stands for. Position never decides.
import {
  expectMessage,
  type Fingerprint,
  fingerprint,
  isBlank,
  type Location,
  type RawList,
  type RawMessage,
  read,
} from "../../message/index.js";

/** Which elements of two lists are the same ones. */
export interface Pairing {
  /** For each element of the patch, its index in stored, or undefined if it is new. */
  readonly sources: readonly (number | undefined)[];
  /** The indexes in stored that no element of the patch stands for. */
  readonly removed: readonly number[];
}

/** The list key of the element at `at`, or undefined if it has none or an empty one. */
export function keyOf(at: Location, element: RawMessage): Fingerprint | undefined {
  const { message, listKey } = at.field;
  if (message === undefined || listKey === undefined) return undefined;
  expectMessage(message, at, element);
  const key = read(element, listKey);
  return isBlank(listKey, key) ? undefined : key;
}

/** Whether two elements are equal but for what a client cannot be expected to send. */
export function looksAlike(at: Location, a: RawMessage, b: RawMessage): boolean {
  return fingerprint(at, a, true) === fingerprint(at, b, true);
}

/** Pairs the elements from `start` on: by key, or by their looks where the patch gives none. */
export function pairElements(at: Location, stored: RawList, patch: RawList, start: number): Pairing {
  const sources: (number | undefined)[] = Array(patch.length - start).fill(undefined);
  const taken = new Uint8Array(stored.length).fill(1, 0, start);
  const key = (list: RawList, index: number): Fingerprint | undefined =>
    keyOf(at.element(index), list[index]);
  const looks = (list: RawList, index: number): Fingerprint =>
    fingerprint(at.element(index), list[index], true);
  const unpaired = (): number[] => sources.flatMap((source, i) => (source === undefined ? start + i : []));
  const untaken = (): number[] => [...taken.keys()].filter((index) => !taken[index]);

  /** Pairs those of the two sides that `label` gives the same label, in order of occurrence. */
  const pair = (sent: number[], candidates: number[], label: typeof key): void => {
    if (sent.length === 0 || candidates.length === 0) return;
    const first = new Map<Fingerprint | undefined, number | undefined>();
    const next: (number | undefined)[] = Array(stored.length);
    for (const index of candidates.reverse()) {
      const name = label(stored, index);
      next[index] = first.get(name);
      if (name !== undefined) first.set(name, index);
    }
    for (const index of sent) {
      const name = label(patch, index);
      const source = first.get(name);
      if (source === undefined) continue;
      first.set(name, next[source]);
      sources[index - start] = source;
      taken[source] = 1;
    }
  };

  const { listKey } = at.field;
  if (listKey !== undefined) pair(unpaired(), untaken(), key);
  if (listKey?.outputOnly) {
    // A key that the server never gave out is dropped, so the element may be stored without one already.
    const keyed = unpaired().filter((index) => key(patch, index) !== undefined);
    pair(
      keyed,
      untaken().filter((index) => key(stored, index) === undefined),
      looks,
    );
  }
  pair(
    unpaired().filter((index) => key(patch, index) === undefined),
    untaken(),
    looks,
  );
  return { sources, removed: untaken() };
}
