// Pairs the elements of a patch's list with those of the stored list, by key or by content and never by position.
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

/** An element's "looks": its fingerprint without sticky fields, which a client cannot be expected to send. */
export function looksOf(at: Location, element: RawMessage): Fingerprint {
  return fingerprint(at, element, true);
}

/** Whether two elements are equal but for sticky fields. */
export function looksAlike(at: Location, a: RawMessage, b: RawMessage): boolean {
  return looksOf(at, a) === looksOf(at, b);
}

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
  const pairing = new Pairing(at, stored, patch, start);
  const isSettled = startsDiffer && stored.length === start + 1 && patch.length === start + 1;
  if (!isSettled) pairing.run();
  const { sources } = pairing;
  return {
    sent: patch,
    sources,
    removed: pairing.untaken(),
    reorders: !at.field.unordered && !keepsOrder(sources),
  };
}

/** What identifies the element at an index of a list. One with no label is not paired by it. */
type Label = (list: RawList, index: number) => Fingerprint | undefined;

/** For an index of the patch, gives the first stored element that has its label and is not yet taken. */
type Finder = (index: number) => number | undefined;

class Pairing {
  readonly sources: Int32Array;
  readonly #taken: Uint8Array;
  #paired: number;

  constructor(
    readonly at: Location,
    readonly stored: RawList,
    readonly patch: RawList,
    readonly start: number,
  ) {
    this.sources = new Int32Array(patch.length).fill(NEW_ELEMENT);
    for (let index = 0; index < start; index++) this.sources[index] = index;
    this.#taken = new Uint8Array(stored.length).fill(1, 0, start);
    this.#paired = start;
  }

  run(): void {
    const { at, stored, patch } = this;
    const { listKey } = at.field;
    const key: Label = (list, index) => keyOf(at.element(index), list[index]);
    const looks: Label = (list, index) => looksOf(at.element(index), list[index]);
    const looksIfKeyless: Label = (list, index) =>
      key(list, index) === undefined ? looks(list, index) : undefined;
    if (listKey !== undefined) this.#pair(this.#finder(key, key));
    if (!listKey?.outputOnly && !listKey?.sticky) {
      this.#pair(this.#finder(looksIfKeyless, looksIfKeyless));
      return;
    }

    // The key is OUTPUT_ONLY or sticky, so a client may leave it out: an element sent without a key can match any
    // stored element that looks the same. An OUTPUT_ONLY key that stored lacks is dropped from the result, so an
    // element sent with one can match a stored element that has no key.
    const amongAll = (): Finder => this.#finder(looks, looksIfKeyless);
    const amongKeyless = (): Finder =>
      this.#finder(looksIfKeyless, listKey.outputOnly ? looks : looksIfKeyless);
    const [all, keyless] = [amongAll(), amongKeyless()];
    const paired = this.#pair((index) => (key(patch, index) === undefined ? all(index) : keyless(index)));
    if (this.untaken().every((index) => key(stored, index) !== undefined)) return;
    // A stored element with no key was left over. It may have lost its match to a keyed one that looks the same, so
    // pair again, with the keyless stored elements first.
    this.#unpair(paired);
    this.#pair(amongKeyless());
    this.#pair(amongAll());
  }

  /** The indexes of the stored elements that are not paired. */
  untaken(): number[] {
    const indexes: number[] = [];
    for (let index = this.start; index < this.stored.length; index++)
      if (!this.#taken[index]) indexes.push(index);
    return indexes;
  }

  /** Pairs the patch's remaining elements in order, and gives the indexes of those that found a partner. */
  #pair(find: Finder): number[] {
    const paired: number[] = [];
    for (let index = this.start; index < this.patch.length && this.#paired < this.stored.length; index++) {
      const source = this.sources[index] === NEW_ELEMENT ? find(index) : undefined;
      if (source === undefined) continue;
      this.sources[index] = source;
      this.#taken[source] = 1;
      this.#paired++;
      paired.push(index);
    }
    return paired;
  }

  #unpair(indexes: readonly number[]): void {
    for (const index of indexes) {
      this.#taken[this.sources[index] ?? 0] = 0;
      this.sources[index] = NEW_ELEMENT;
    }
    this.#paired -= indexes.length;
  }

  #finder(storedLabel: Label, patchLabel: Label): Finder {
    let byLabel: LongKeyMap<Fingerprint, number[]> | undefined;
    return (index) => {
      byLabel ??= this.#index(storedLabel);
      const label = byLabel.size === 0 ? undefined : patchLabel(this.patch, index);
      const candidates = label === undefined ? undefined : byLabel.get(label);
      let source = candidates?.pop();
      while (source !== undefined && this.#taken[source]) source = candidates?.pop();
      return source;
    };
  }

  /** The untaken stored elements by label, each group last to first. */
  #index(labelOf: Label): LongKeyMap<Fingerprint, number[]> {
    const byLabel = new LongKeyMap<Fingerprint, number[]>();
    for (const index of this.untaken().reverse()) {
      const label = labelOf(this.stored, index);
      if (label === undefined) continue;
      const group = byLabel.get(label);
      if (group === undefined) byLabel.set(label, [index]);
      else group.push(index);
    }
    return byLabel;
  }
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
