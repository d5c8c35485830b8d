// Single values other than text. A varint arrives as its low 32 bits and its size in bytes.
import { NO_BYTES } from "../message.js";
import { source } from "./input.js";

const { input, fixed, cutShort } = source;

/** The short bytes values of a large input share blocks of this size. A buffer each would double their memory. */
const BLOCK_SIZE = 2048;

// The engine does the arithmetic inside `asIntN` and `asUintN` in machine words.
const signed = (low: number, high: number): bigint =>
  BigInt.asIntN(64, BigInt(high | 0) * 0x1_0000_0000n + BigInt(low >>> 0));

const unsigned = (low: number, high: number): bigint =>
  BigInt.asUintN(64, BigInt(high | 0) * 0x1_0000_0000n + BigInt(low >>> 0));

const highHalf = (size: number): number => (size > 4 ? input.high : 0);

export function bool(low: number, size: number): boolean {
  return (low | highHalf(size)) !== 0;
}

export function sint32(low: number): number {
  return (low >>> 1) ^ ((low << 31) >> 31);
}

export function int64(low: number, size: number): bigint {
  return signed(low, highHalf(size));
}

export function uint64(low: number, size: number): bigint {
  return unsigned(low, highHalf(size));
}

export function sint64(low: number, size: number): bigint {
  const high = highHalf(size);
  const sign = (low << 31) >> 31;
  return signed(((low >>> 1) | (high << 31)) ^ sign, (high >>> 1) ^ sign);
}

export function fixed32(start: number): number {
  return input.view.getUint32(fixed(start, 4), true);
}

export function sfixed32(start: number): number {
  return input.view.getInt32(fixed(start, 4), true);
}

export function fixed64(start: number): bigint {
  return unsigned(input.view.getInt32(fixed(start, 8), true), input.view.getInt32(start + 4, true));
}

export function sfixed64(start: number): bigint {
  return signed(input.view.getInt32(fixed(start, 8), true), input.view.getInt32(start + 4, true));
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

const copyToBlock = (start: number, length: number): Uint8Array<ArrayBuffer> => {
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
};
