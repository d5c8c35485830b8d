// The values that are not models: how each is read from OCI's JSON, and written to it.
import { fromJson, isMessage, type JsonObject, type JsonValue, ScalarType, toJson } from "@bufbuild/protobuf";
import { type Timestamp, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { isDate, isObject, type Location } from "./location.js";

/** Converts one kind of value. Both directions check it and copy it. */
export interface Leaf {
  read(json: unknown, location: Location): unknown;
  write(value: unknown, location: Location): JsonValue;
}

function readString(value: unknown, location: Location): string {
  return typeof value === "string" ? value : location.expected("a string", value);
}

/** A deep copy of an object that no model describes. As in `JSON.stringify`, a Date becomes its text. */
export function copyObject(value: unknown, location: Location): JsonObject {
  if (!isObject(value)) return location.expected("an object", value);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== undefined)
      .map(([key, child]) => [key, location.at(key, () => copyJson(child, location))]),
  );
}

function copyJson(value: unknown, location: Location): JsonValue {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (isDate(value)) return dateText(value, location);
  if (isObject(value)) return copyObject(value, location);
  if (!Array.isArray(value)) return location.expected("a JSON value", value);
  return Array.from(value, (element, index) => location.at(index, () => copyJson(element, location)));
}

function readBoolean(value: unknown, location: Location): boolean {
  return typeof value === "boolean" ? value : location.expected("true or false", value);
}

function readNumber(value: unknown, location: Location): number {
  const number = typeof value === "string" && /^[+-]?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number)
    ? number
    : location.expected("a number", value);
}

function readInteger(value: unknown, location: Location, min: number, max: number): number {
  const isSpelled = typeof value === "bigint" || (typeof value === "string" && /^[+-]?\d+$/.test(value));
  const number = isSpelled ? Number(value) : value;
  if (typeof number !== "number" || !Number.isInteger(number)) return location.expected("an integer", value);
  if (number < min || number > max) return location.expected(`an integer from ${min} to ${max}`, value);
  return number + 0; // The wire has no -0.
}

function readInt32(value: unknown, location: Location): number {
  return readInteger(value, location, -(2 ** 31), 2 ** 31 - 1);
}

/** OCI writes 64-bit integers as JSON numbers, so past 2^53 they have been rounded already. */
function readSafeInteger(value: unknown, location: Location): number {
  return readInteger(value, location, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
}

function dateText(date: Date, location: Location): string {
  return Number.isNaN(date.getTime()) ? location.fail("the Date is invalid") : date.toISOString();
}

function readTime(value: unknown, location: Location): Timestamp {
  const given = isDate(value) ? dateText(value, location) : value;
  // RFC 3339 also allows "t", "z" and a space, and ProtoJSON does not.
  const text = typeof given === "string" ? given.toUpperCase().replace(" ", "T") : "";
  const day = text.slice(0, 10);
  try {
    // The stock parser would read February 30 as a day in March.
    if (new Date(day).toISOString().startsWith(day)) return fromJson(TimestampSchema, text);
  } catch {
    // Reported below, with its path.
  }
  return location.expected('an RFC 3339 time such as "2026-05-01T10:00:00Z"', given);
}

function writeTime(value: unknown, location: Location): JsonValue {
  try {
    if (isMessage(value, TimestampSchema)) return toJson(TimestampSchema, value);
  } catch {
    // Reported below, with its path.
  }
  return location.expected("a Timestamp in the years 1 to 9999", value);
}

const bothWays = (convert: Leaf["write"]): Leaf => ({ read: convert, write: convert });

/** By scalar type or message name. */
export const LEAVES: ReadonlyMap<ScalarType | string | undefined, Leaf> = new Map<ScalarType | string, Leaf>([
  [ScalarType.STRING, bothWays(readString)],
  [ScalarType.BOOL, bothWays(readBoolean)],
  [ScalarType.DOUBLE, bothWays(readNumber)],
  [ScalarType.INT32, bothWays(readInt32)],
  [
    ScalarType.INT64,
    { read: (json, location) => BigInt(readSafeInteger(json, location)), write: readSafeInteger },
  ],
  ["google.protobuf.Timestamp", { read: readTime, write: writeTime }],
  ["google.protobuf.Struct", bothWays(copyObject)],
]);
