import { getTextEncoding } from "@bufbuild/protobuf/wire";
import type { Problem } from "./problem.js";

const PADDING = 0x3d;
const ALPHABET = /*@__PURE__*/ Uint8Array.from(
  "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
  (character) => character.charCodeAt(0),
);
/** The six bits that each byte stands for, in the standard or the URL-safe alphabet, or -1. */
const SEXTETS = /*@__PURE__*/ Int8Array.from({ length: 256 }, (_, byte) =>
  byte === 0x2d ? 62 : byte === 0x5f ? 63 : ALPHABET.indexOf(byte),
);

/** Standard or URL-safe base64, with or without padding. White space is skipped, since tools wrap long lines. */
export function parseBase64(text: string): Uint8Array<ArrayBuffer> | Problem {
  const ascii = getTextEncoding().encodeUtf8(text.replace(/[ \t\r\n]/g, ""));
  return decodeBase64(ascii, 0, ascii.length) ?? "is not base64";
}

/** Decodes the base64 between two offsets, or gives nothing if anything else is there. */
export function decodeBase64(
  ascii: Uint8Array,
  start: number,
  end: number,
): Uint8Array<ArrayBuffer> | undefined {
  let stop = end;
  while (stop > start && stop > end - 2 && ascii[stop - 1] === PADDING) stop--;
  const rest = (stop - start) & 3;
  if (rest === 1) return undefined;
  const bytes = new Uint8Array(3 * ((stop - start) >> 2) + Math.max(rest - 1, 0));
  // One character outside the alphabet makes this negative.
  let all = 0;
  let from = start;
  let to = 0;
  for (; from + 3 < stop; from += 4, to += 3) {
    const high = (sextet(ascii, from) << 18) | (sextet(ascii, from + 1) << 12);
    const bits = high | (sextet(ascii, from + 2) << 6) | sextet(ascii, from + 3);
    all |= bits;
    bytes[to] = bits >> 16;
    bytes[to + 1] = bits >> 8;
    bytes[to + 2] = bits;
  }
  if (rest > 0) {
    const third = rest === 3 ? sextet(ascii, from + 2) : 0;
    const bits = (sextet(ascii, from) << 12) | (sextet(ascii, from + 1) << 6) | third;
    all |= bits;
    bytes[to] = bits >> 10;
    if (rest === 3) bytes[to + 1] = bits >> 2;
  }
  return all < 0 ? undefined : bytes;
}

function sextet(ascii: Uint8Array, at: number): number {
  return SEXTETS[ascii[at] as number] as number;
}

/** Writes padded standard base64 at `start`, and returns where it ends. */
export function encodeBase64(bytes: Uint8Array, view: DataView, start: number): number {
  const { length } = bytes;
  let to = start;
  let from = 0;
  for (; from + 2 < length; from += 3, to += 4) {
    view.setInt32(to, quartet(bytes[from] as number, bytes[from + 1] as number, bytes[from + 2] as number));
  }
  if (from === length) return to;
  const hasSecond = from + 1 < length;
  view.setInt32(to, quartet(bytes[from] as number, hasSecond ? (bytes[from + 1] as number) : 0, 0));
  if (!hasSecond) view.setUint8(to + 2, PADDING);
  view.setUint8(to + 3, PADDING);
  return to + 4;
}

/** The four characters for three bytes, as one big-endian word. */
function quartet(a: number, b: number, c: number): number {
  return (
    ((ALPHABET[a >> 2] as number) << 24) |
    ((ALPHABET[((a & 3) << 4) | (b >> 4)] as number) << 16) |
    ((ALPHABET[((b & 15) << 2) | (c >> 6)] as number) << 8) |
    (ALPHABET[c & 63] as number)
  );
}
