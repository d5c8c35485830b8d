// Map keys recur from message to message, and the engine has to look up each new string before it can be a
// property name. A recent key is found here by its bytes instead, which also saves making the string.

/** Longer keys are not remembered. V8 copies text up to this long, so none of them keeps a window alive. */
export const MAX_KEY_BYTES = 12;
const SLOT_BITS = 10;

/** For each slot: a key's length, and its bytes as three words. */
const spellings = new Int32Array(4 << SLOT_BITS);
/** For each slot: the key, or undefined while it is yet to be decoded. */
export const recentKeys = new Array<string | undefined>(1 << SLOT_BITS).fill(undefined);

/** The first `count` bytes of a word, and zeros for the rest. */
const leading = (word: number, count: number): number =>
  count >= 4 ? word : word & ((1 << (8 * Math.max(count, 0))) - 1);

/**
 * The place in {@link recentKeys} for the `length` bytes at `start`, cleared if it held another key.
 * All {@link MAX_KEY_BYTES} from `start` must be readable.
 */
export function keySlot(view: DataView, start: number, length: number): number {
  const a = leading(view.getInt32(start, true), length);
  const b = leading(view.getInt32(start + 4, true), length - 4);
  const c = leading(view.getInt32(start + 8, true), length - 8);
  const hash = Math.imul(a ^ Math.imul(b ^ Math.imul(c, 0x2545f491), 0x2545f491), 0x9e3779b1);
  const slot = hash >>> (32 - SLOT_BITS);
  const at = 4 * slot;
  if (
    spellings[at] !== length ||
    spellings[at + 1] !== a ||
    spellings[at + 2] !== b ||
    spellings[at + 3] !== c
  ) {
    spellings[at] = length;
    spellings[at + 1] = a;
    spellings[at + 2] = b;
    spellings[at + 3] = c;
    recentKeys[slot] = undefined;
  }
  return slot;
}
