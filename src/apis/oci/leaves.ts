// The values that are not models: how each is read from OCI's JSON, and written to it.
import { isMessage, type JsonObject, type JsonValue, ScalarType, toJson } from "@bufbuild/protobuf";
import { type Timestamp, TimestampSchema } from "@bufbuild/protobuf/wkt";
import { parseTimestamp } from "../../json/index.js";
import { isDate, isObject, type JsonCursor } from "./cursor.js";

/** Converts one kind of value. Both directions check it and copy it. */
export interface Leaf {
  read(json: unknown, cursor: JsonCursor): unknown;
  write(value: unknown, cursor: JsonCursor): JsonValue;
}

function readString(value: unknown, cursor: JsonCursor): string {
  return typeof value === "string" ? value : cursor.expected("a string", value);
}

/** A deep copy of an object that no model describes. As in `JSON.stringify`, a Date becomes its text. */
export function copyObject(value: unknown, cursor: JsonCursor): JsonObject {
  if (!isObject(value)) return cursor.expected("an object", value);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, child]) => child !== undefined)
      .map(([key, child]) => [key, cursor.at(key, () => copyJson(child, cursor))]),
  );
}

function copyJson(value: unknown, cursor: JsonCursor): JsonValue {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (isDate(value)) return dateText(value, cursor);
  if (isObject(value)) return copyObject(value, cursor);
  if (!Array.isArray(value)) return cursor.expected("a JSON value", value);
  return Array.from(value, (element, index) => cursor.at(index, () => copyJson(element, cursor)));
}

function readBoolean(value: unknown, cursor: JsonCursor): boolean {
  return typeof value === "boolean" ? value : cursor.expected("true or false", value);
}

function readNumber(value: unknown, cursor: JsonCursor): number {
  const number = typeof value === "string" && /^[+-]?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : cursor.expected("a number", value);
}

function readInteger(value: unknown, cursor: JsonCursor, min: number, max: number): number {
  const isSpelled = typeof value === "bigint" || (typeof value === "string" && /^[+-]?\d+$/.test(value));
  const number = isSpelled ? Number(value) : value;
  if (typeof number !== "number" || !Number.isInteger(number)) return cursor.expected("an integer", value);
  if (number < min || number > max) return cursor.expected(`an integer from ${min} to ${max}`, value);
  return number + 0; // The wire has no -0.
}

function readInt32(value: unknown, cursor: JsonCursor): number {
  return readInteger(value, cursor, -(2 ** 31), 2 ** 31 - 1);
}

/** OCI writes 64-bit integers as JSON numbers, so past 2^53 they have been rounded already. */
function readSafeInteger(value: unknown, cursor: JsonCursor): number {
  return readInteger(value, cursor, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
}

function dateText(date: Date, cursor: JsonCursor): string {
  return Number.isNaN(date.getTime()) ? cursor.fail("the Date is invalid") : date.toISOString();
}

function readTime(value: unknown, cursor: JsonCursor): Timestamp {
  const given = isDate(value) ? dateText(value, cursor) : value;
  // RFC 3339 also allows "t", "z" and a space, and ProtoJSON does not.
  const text = typeof given === "string" ? given.toUpperCase().replace(" ", "T") : "";
  const time = parseTimestamp(text);
  if (typeof time !== "string") return time;
  return cursor.expected('an RFC 3339 time such as "2026-05-01T10:00:00Z"', given);
}

function writeTime(value: unknown, cursor: JsonCursor): JsonValue {
  try {
    if (isMessage(value, TimestampSchema)) return toJson(TimestampSchema, value);
  } catch {
    // Reported below, with its path.
  }
  return cursor.expected("a Timestamp in the years 1 to 9999", value);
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
    { read: (json, cursor) => BigInt(readSafeInteger(json, cursor)), write: readSafeInteger },
  ],
  ["google.protobuf.Timestamp", { read: readTime, write: writeTime }],
  ["google.protobuf.Struct", bothWays(copyObject)],
]);
