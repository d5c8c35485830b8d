// Exact conversions between doubles and decimal digits, for the sizes that most data has. The engine's own go
// through a string and a call into C++. Whatever is too close to call here is left to them.

/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN: Float64Array = /*@__PURE__*/ Float64Array.from({ length: 23 }, (_, i) =>
  Number(`1e${i}`),
);

/** Far more than the relative error of a correction, and far less than would make many cases too close to call. */
const MARGIN = 1e-9;

/** What rounding took from `a * b`, exactly. This is Dekker's product. */
export function productError(a: number, b: number): number {
  const aSplit = a * 134_217_729;
  const aHigh = aSplit - (aSplit - a);
  const aLow = a - aHigh;
  const bSplit = b * 134_217_729;
  const bHigh = bSplit - (bSplit - b);
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The double nearest to `value` plus a tiny `correction`, or NaN if that is almost halfway between two. */
export function corrected(value: number, correction: number): number {
  const result = value + correction * (1 + MARGIN);
  return result === value + correction * (1 - MARGIN) ? result : Number.NaN;
}

/**
 * The double nearest to an integer of up to 19 digits divided by a power of ten, or NaN if that is too close to
 * call. `rough` is the integer as a double has it, and `low` is its lowest 32 bits.
 */
export function divideExactly(rough: number, low: number, power: number): number {
  const quotient = rough / power;
  if (rough <= Number.MAX_SAFE_INTEGER) return quotient;
  const remainder = rough - quotient * power - productError(quotient, power) + ((low - (rough | 0)) | 0);
  return corrected(quotient, remainder / power);
}
