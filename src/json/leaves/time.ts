// Timestamps and durations are parsed from bytes, so that the JSON reader need not make a string for them.
import { getTextEncoding } from "@bufbuild/protobuf/wire";
import type { Duration, Timestamp } from "@bufbuild/protobuf/wkt";
import type { Problem } from "./problem.js";

/** The seconds of 0001-01-01T00:00:00Z. */
export const MIN_TIMESTAMP = -62_135_596_800;
/** The seconds of 9999-12-31T23:59:59Z. */
export const MAX_TIMESTAMP = 253_402_300_799;
/** The seconds in 10,000 years. */
export const MAX_DURATION = 315_576_000_000;

const NOT_A_TIMESTAMP = "is not a date, time and zone such as 2026-01-31T09:30:00Z";
const NOT_A_DURATION = "is not a duration in seconds such as 90s or 0.5s";

const PLUS = 0x2b;
const MINUS = 0x2d;
const DOT = 0x2e;
const COLON = 0x3a;
const UPPER_T = 0x54;
const UPPER_Z = 0x5a;
const LOWER_S = 0x73;

/** RFC 3339 with an upper-case `T`, up to nine decimals, and `Z` or an offset such as `+02:00`. */
export function parseTimestamp(text: string): Timestamp | Problem {
  const ascii = getTextEncoding().encodeUtf8(text);
  return decodeTimestamp(ascii, 0, ascii.length);
}

/** Seconds with up to nine decimals and an `s`, such as `-1.5s`. */
export function parseDuration(text: string): Duration | Problem {
  const ascii = getTextEncoding().encodeUtf8(text);
  return decodeDuration(ascii, 0, ascii.length);
}

/** {@link parseTimestamp} for the bytes between two offsets. */
export function decodeTimestamp(ascii: Uint8Array, start: number, end: number): Timestamp | Problem {
  const isUtc = ascii[end - 1] === UPPER_Z;
  const zone = isUtc ? end - 1 : end - 6;
  if (zone < start + 19) return NOT_A_TIMESTAMP;
  const century = twoDigits(ascii, start);
  const years = twoDigits(ascii, start + 2);
  const month = twoDigitsAfter(MINUS, ascii, start + 4);
  const day = twoDigitsAfter(MINUS, ascii, start + 7);
  const hour = twoDigitsAfter(UPPER_T, ascii, start + 10);
  const minute = twoDigitsAfter(COLON, ascii, start + 13);
  const second = twoDigitsAfter(COLON, ascii, start + 16);
  const nanos = nanosBetween(ascii, start + 19, zone);
  const isWest = ascii[zone] === MINUS;
  const zoneHour = isUtc ? 0 : twoDigitsAfter(isWest ? MINUS : PLUS, ascii, zone);
  const zoneMinute = isUtc ? 0 : twoDigitsAfter(COLON, ascii, zone + 3);
  if ((century | years | month | day | hour | minute | second | nanos | zoneHour | zoneMinute) < 0) {
    return NOT_A_TIMESTAMP;
  }
  const year = 100 * century + years;
  const days = daysBefore(year, month) + day - 1;
  const offset = (isWest ? -60 : 60) * (60 * zoneHour + zoneMinute);
  const seconds = 86_400 * days + 3600 * hour + 60 * minute + second - offset;
  const isDate = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || days < daysBefore(year, month + 1));
  const isTime = hour < 24 && minute < 60 && second < 60 && zoneHour < 24 && zoneMinute < 60;
  if (!isDate || !isTime || seconds < MIN_TIMESTAMP || seconds > MAX_TIMESTAMP) {
    return "is not a time that exists in the years 1 to 9999";
  }
  return { $typeName: "google.protobuf.Timestamp", seconds: BigInt(seconds), nanos };
}

/** {@link parseDuration} for the bytes between two offsets. */
export function decodeDuration(ascii: Uint8Array, start: number, end: number): Duration | Problem {
  const isNegative = ascii[start] === MINUS;
  const first = isNegative ? start + 1 : start;
  let at = first;
  let seconds = 0;
  for (; at < end && digit(ascii, at) >= 0; at++) seconds = 10 * seconds + digit(ascii, at);
  if (at === first || ascii[end - 1] !== LOWER_S) return NOT_A_DURATION;
  const nanos = nanosBetween(ascii, at, end - 1);
  if (nanos < 0) return NOT_A_DURATION;
  if (seconds > MAX_DURATION) return "is longer than 10,000 years";
  return {
    $typeName: "google.protobuf.Duration",
    seconds: BigInt(isNegative ? -seconds : seconds),
    nanos: isNegative ? 0 - nanos : nanos,
  };
}

/** The days from 1970-01-01 to the first of a month. Month 13 is the next January. */
export function daysBefore(year: number, month: number): number {
  // Years that start in March have their leap day last. Adding 400 years keeps the divisions positive.
  const years = year + (month > 2 ? 400 : 399);
  const months = month > 2 ? month - 3 : month + 9;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return 365 * years + leapDays + (((153 * months + 2) / 5) | 0) - 865_565;
}

// Each of these gives a negative number for anything but what it expects.

function digit(ascii: Uint8Array, at: number): number {
  const value = (ascii[at] as number) - 0x30;
  return value > 9 ? -1 : value;
}

function twoDigits(ascii: Uint8Array, at: number): number {
  const tens = digit(ascii, at);
  const ones = digit(ascii, at + 1);
  return (tens | ones) < 0 ? -1 : 10 * tens + ones;
}

function twoDigitsAfter(separator: number, ascii: Uint8Array, at: number): number {
  return ascii[at] === separator ? twoDigits(ascii, at + 1) : -1;
}

/** Reads nothing at all, or a dot and one to nine digits. */
function nanosBetween(ascii: Uint8Array, start: number, end: number): number {
  if (start === end) return 0;
  if (ascii[start] !== DOT || end - start < 2 || end - start > 10) return -1;
  let nanos = 0;
  for (let at = start + 1; at < start + 10; at++) {
    const value = at < end ? digit(ascii, at) : 0;
    if (value < 0) return -1;
    nanos = 10 * nanos + value;
  }
  return nanos;
}
