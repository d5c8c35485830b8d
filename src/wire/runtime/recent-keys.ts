// Map keys recur from message to message, and the engine has to look up each new string before it can be a
// property name. A recent key is found here by its bytes instead, which also saves making the string.

/** Longer keys are not remembered. */
export const MAX_KEY_BYTES = 36;
/** How many bytes {@link keySlot} reads of even the shortest key. */
export const KEY_LOOKAHEAD = 12;
const SLOT_BITS = 10;
const SLOT_WORDS = 10;

/** For each slot: a key's length, its first two words, its last word, and then those between. */
const spellings = new Int32Array(SLOT_WORDS << SLOT_BITS);
/** For each slot: the key, or undefined while it is yet to be decoded. */
export const recentKeys = new Array<string | undefined>(1 << SLOT_BITS).fill(undefined);

/** The first `count` bytes of a word, and zeros for the rest. */
const leading = (word: number, count: number): number =>
  count >= 4 ? word : count <= 0 ? 0 : word & ((1 << (8 * count)) - 1);

/** The place in {@link recentKeys} for the `length` bytes at `start`, cleared if it held another key. */
export function keySlot(view: DataView, start: number, length: number): number {
  const last = Math.max(length - 4, 8);
  const a = leading(view.getInt32(start, true), length);
  const b = leading(view.getInt32(start + 4, true), length - 4);
  const c = leading(view.getInt32(start + last, true), length - 8);
  const hash = Math.imul(a ^ Math.imul(b ^ Math.imul(c + length, 0x2545f491), 0x2545f491), 0x9e3779b1);
  const slot = hash >>> (32 - SLOT_BITS);
  const at = SLOT_WORDS * slot;
  let isSame =
    spellings[at] === length && spellings[at + 1] === a && spellings[at + 2] === b && spellings[at + 3] === c;
  for (let i = 8; isSame && i < last; i += 4)
    isSame = spellings[at + 2 + (i >> 2)] === view.getInt32(start + i, true);
  if (isSame) return slot;
  spellings[at] = length;
  spellings[at + 1] = a;
  spellings[at + 2] = b;
  spellings[at + 3] = c;
  for (let i = 8; i < last; i += 4) spellings[at + 2 + (i >> 2)] = view.getInt32(start + i, true);
  recentKeys[slot] = undefined;
  return slot;
}
