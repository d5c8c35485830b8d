// Strings and map keys. A call to a text decoder costs as much as ten short strings do, so one call decodes a window
// of the input, and ASCII strings are cut from that.
import { WINDOW_SIZE } from "../platform.js";
import { decodeText } from "../utf8.js";
import { source } from "./input.js";

const { input, cutShort } = source;
// Strings come in many internal forms, so looking the method up on each one would be slow.
const { substring } = String.prototype;

/** A longer string is decoded by itself. */
const WINDOW_MAX_TEXT = 256;

/** Reads text. Where the schema asks for no validation, `strict` is false and the text may have stray bytes. */
export function string(start: number, end: number, strict?: false): string {
  if (end > input.windowEnd) {
    if (end > input.size) throw cutShort(start, end);
    if (end - start > WINDOW_MAX_TEXT) return decodeText(input.bytes, start, end, strict);
    moveWindow(start);
  }
  if (!isAscii(start, end)) return decodeText(input.bytes, start, end, strict);
  return substring.call(input.window, start - input.windowStart, end - input.windowStart);
}

const isAscii = (start: number, end: number): boolean => {
  const { view } = input;
  let bits = 0;
  if (end - start < 4) for (let i = start; i < end; i++) bits |= view.getUint8(i);
  else {
    bits = view.getInt32(end - 4, true);
    for (let i = start; i < end - 4; i += 4) bits |= view.getInt32(i, true);
  }
  return (bits & 0x80808080) === 0;
};

const moveWindow = (start: number): void => {
  input.windowStart = start;
  input.windowEnd = Math.min(start + WINDOW_SIZE, input.size);
  input.window = input.text.latin1Slice(start, input.windowEnd);
};

/** Longer keys are not remembered. V8 copies text up to this long, so none of them keeps a window alive. */
const MAX_KEY_BYTES = 12;
const SLOT_BITS = 10;

/** For each slot: a key's length, and its bytes as three words. */
const spellings = new Int32Array(4 << SLOT_BITS);
const recentKeys = new Array<string>(1 << SLOT_BITS).fill("");

/** The first `count` bytes of a word, and zeros for the rest. */
const leading = (word: number, count: number): number =>
  count >= 4 ? word : count <= 0 ? 0 : word & ((1 << (8 * count)) - 1);

/**
 * Reads a map's key, which has to be valid UTF-8. Keys recur from message to message, and the engine has to look up
 * each new string before it can be a property name. So a recent key is found by its bytes.
 */
export function key(start: number, end: number): string {
  const length = end - start;
  if (length > MAX_KEY_BYTES || start + MAX_KEY_BYTES > input.size) return string(start, end);
  const { view } = input;
  const a = leading(view.getInt32(start, true), length);
  const b = leading(view.getInt32(start + 4, true), length - 4);
  const c = leading(view.getInt32(start + 8, true), length - 8);
  const slot =
    Math.imul(a ^ Math.imul(b ^ Math.imul(c, 0x2545f491), 0x2545f491), 0x9e3779b1) >>> (32 - SLOT_BITS);
  const at = 4 * slot;
  if (
    spellings[at] !== length ||
    spellings[at + 1] !== a ||
    spellings[at + 2] !== b ||
    spellings[at + 3] !== c
  ) {
    recentKeys[slot] = string(start, end);
    spellings[at] = length;
    spellings[at + 1] = a;
    spellings[at + 2] = b;
    spellings[at + 3] = c;
  }
  return recentKeys[slot] ?? "";
}
