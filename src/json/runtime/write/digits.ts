// Writes numbers as ASCII. Each function takes the position to write at, and returns where it ended.
import * as ascii from "../ascii.js";
import { corrected, POWERS_OF_TEN, productError } from "../doubles.js";

const { DOT, ZERO } = ascii;

/** Writes exactly `count` digits of a number below 2^31, with leading zeros. */
export function writeDigits(bytes: Uint8Array, pos: number, value: number, count: number): number {
  let rest = value | 0;
  let at = pos + count;
  for (; at > pos + 1; at -= 2) {
    const hundreds = (rest / 100) | 0;
    const pair = rest - 100 * hundreds;
    const tens = (pair * 103) >> 10;
    bytes[at - 2] = ZERO + tens;
    bytes[at - 1] = ZERO + pair - 10 * tens;
    rest = hundreds;
  }
  if (at > pos) bytes[pos] = ZERO + rest;
  return pos + count;
}

/** Writes a whole number from 0 to 2^31 - 1. */
export function writeSmall(bytes: Uint8Array, pos: number, value: number): number {
  // 1233 / 4096 is log10(2), so this is the number of digits or one less.
  const guess = ((32 - Math.clz32(value | 1)) * 1233) >> 12;
  return writeDigits(bytes, pos, value, (value | 1) >= (POWERS_OF_TEN[guess] ?? 0) ? guess + 1 : guess);
}

/** Writes a whole number from 0 to 2^53. */
export function writeWhole(bytes: Uint8Array, pos: number, value: number): number {
  if (value < 2 ** 31) return writeSmall(bytes, pos, value | 0);
  const billions = Math.floor(value / 1e9);
  return writeDigits(bytes, writeSmall(bytes, pos, billions | 0), value - 1e9 * billions, 9);
}

/** Writes an unsigned 64-bit number, given as its two halves. */
export function writeHalves(bytes: Uint8Array, pos: number, high: number, low: number): number {
  const rough = (high >>> 0) * 2 ** 32 + (low >>> 0);
  if (rough < 1e15) return writeWhole(bytes, pos, rough);
  // The double gives the billions to within one. The low half then gives the rest exactly.
  const billions = Math.floor(rough / 1e9);
  const rest = (low - Math.imul(billions, 1e9)) | 0;
  const carry = rest < 0 ? -1 : rest >= 1e9 ? 1 : 0;
  return writeDigits(bytes, writeWhole(bytes, pos, billions + carry), rest - 1e9 * carry, 9);
}

/**
 * Writes a number from 0 up as `String` does: the fewest digits that read back the same, and among those the
 * nearest. It returns -1 for a number that is very small, very large or too close to call.
 */
export function writeShortest(bytes: Uint8Array, pos: number, value: number): number {
  const whole = Math.floor(value);
  if (!(value < 1e15)) return -1;
  const point = writeWhole(bytes, pos, whole);
  if (whole === value) return point;
  if (value < 1e-5) return -1;
  // With this many decimals the number has 15 digits, and at most one such number reads back as `value`.
  let decimals = whole === 0 ? 15 : 15 - (point - pos);
  while (value * (POWERS_OF_TEN[decimals] ?? 0) < 1e14) decimals++;
  const power = POWERS_OF_TEN[decimals] ?? 0;
  const scaled = value * power;
  let digits = Math.floor(scaled + 0.5);
  let extra = 0;
  let extraCount = 0;
  if (digits / power !== value) {
    const excess = scaled - digits + productError(value, power);
    for (extraCount = 1; ; extraCount++) {
      const unit = extraCount === 1 ? 10 : 100;
      extra = Math.floor(excess * unit + 0.5);
      const error = extra - excess * unit;
      const readBack = corrected(value, error / (unit * power));
      if (Number.isNaN(readBack) || Math.abs(error) > 0.499_999) return -1;
      if (readBack === value) break;
      if (extraCount === 2) return -1;
    }
    if (extra < 0) {
      digits--;
      extra += extraCount === 1 ? 10 : 100;
    }
  }
  bytes[point] = DOT;
  const fraction = digits - whole * power;
  const billions = Math.floor(fraction / 1e9);
  let end = writeDigits(bytes, point + 1, billions, Math.max(decimals - 9, 0));
  const rest = fraction - 1e9 * billions;
  if (rest !== 0 || extraCount > 0) end = writeDigits(bytes, end, rest, Math.min(decimals, 9));
  end = writeDigits(bytes, end, extra, extraCount);
  while (bytes[end - 1] === ZERO) end--;
  return end;
}
