// Single values other than text. A varint arrives as its low 32 bits and its size in bytes.
import * as bits from "../bits.js";
import { NO_BYTES } from "../message.js";
import { source } from "./input.js";

const { halves, signed, unsigned, LOW, HIGH } = bits;
const { input, fixed, cutShort } = source;

/** The short bytes values of a large input share blocks of this size. A buffer each would double their memory. */
const BLOCK_SIZE = 2048;

const SMALL_BIGINTS = Array.from({ length: 0x80 }, (_, value) => BigInt(value));

/** Only a varint of five bytes or more has left its high half in `halves`. */
function fill(low: number, size: number): void {
  if (size > 4) return;
  halves[LOW] = low;
  halves[HIGH] = 0;
}

export function bool(low: number, size: number): boolean {
  return low !== 0 || (size > 4 && halves[HIGH] !== 0);
}

export function sint32(low: number): number {
  return (low >>> 1) ^ -(low & 1);
}

export function int64(low: number, size: number): bigint {
  if (size === 1) return SMALL_BIGINTS[low] ?? 0n;
  fill(low, size);
  return signed[0] ?? 0n;
}

export function uint64(low: number, size: number): bigint {
  if (size === 1) return SMALL_BIGINTS[low] ?? 0n;
  fill(low, size);
  return unsigned[0] ?? 0n;
}

export function sint64(low: number, size: number): bigint {
  const high = size > 4 ? (halves[HIGH] ?? 0) : 0;
  const sign = -(low & 1);
  halves[LOW] = ((low >>> 1) | (high << 31)) ^ sign;
  halves[HIGH] = (high >>> 1) ^ sign;
  return signed[0] ?? 0n;
}

export function fixed32(start: number): number {
  return input.view.getUint32(fixed(start, 4), true);
}

export function sfixed32(start: number): number {
  return input.view.getInt32(fixed(start, 4), true);
}

export function fixed64(start: number): bigint {
  eightBytes(start);
  return unsigned[0] ?? 0n;
}

export function sfixed64(start: number): bigint {
  eightBytes(start);
  return signed[0] ?? 0n;
}

function eightBytes(start: number): void {
  halves[LOW] = input.view.getInt32(fixed(start, 8), true);
  halves[HIGH] = input.view.getInt32(start + 4, true);
}

export function float(start: number): number {
  return input.view.getFloat32(fixed(start, 4), true);
}

export function double(start: number): number {
  return input.view.getFloat64(fixed(start, 8), true);
}

/** A copy of part of the input. */
export function bytes(start: number, end: number): Uint8Array<ArrayBuffer> {
  if (end > input.size) throw cutShort(start, end);
  const length = end - start;
  if (length === 0) return NO_BYTES;
  if (input.size > BLOCK_SIZE && length <= BLOCK_SIZE / 4) return copyToBlock(start, length);
  const source = input.bytes;
  if (length > 16) return source.slice(start, end);
  const copy = new Uint8Array(length);
  for (let i = 0; i < length; i++) copy[i] = source[start + i] ?? 0;
  return copy;
}

function copyToBlock(start: number, length: number): Uint8Array<ArrayBuffer> {
  if (length > input.blockLeft) {
    input.block = new ArrayBuffer(BLOCK_SIZE);
    input.blockView = new DataView(input.block);
    input.blockLeft = BLOCK_SIZE;
  }
  const { view, blockView } = input;
  const offset = BLOCK_SIZE - input.blockLeft;
  input.blockLeft -= length;
  let i = 0;
  for (; i + 4 <= length; i += 4) blockView.setInt32(offset + i, view.getInt32(start + i, true), true);
  for (; i < length; i++) blockView.setUint8(offset + i, view.getUint8(start + i));
  return new Uint8Array(input.block, offset, length);
}
