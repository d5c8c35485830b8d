// protobuf-es holds a google.protobuf.Struct field as plain JSON. These go between that and the wire directly.
import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { setEntry } from "../../core/index.js";
import type { Reader } from "./reader.js";
import type { Writer } from "./writer.js";

const ENTRY = 10;
const KEY = 10;
const VALUE = 18;
const ELEMENT = 10;

const NULL = 8;
const NUMBER = 17;
const STRING = 26;
const BOOL = 32;
const STRUCT = 42;
const LIST = 50;

/** Reads a Struct, for generated code. Unknown fields are dropped, as JSON has no place for them. */
export function readStruct(r: Reader, end: number, struct: JsonObject = {}): JsonObject {
  while (r.pos < end) {
    const tag = r.tag();
    if (tag === ENTRY) readEntry(r, r.end(), struct);
    else end = r.other(undefined, tag, end);
  }
  r.leave(end);
  return struct;
}

function readEntry(r: Reader, end: number, struct: JsonObject): void {
  let key = "";
  let value: JsonValue = null;
  while (r.before(end)) {
    const tag = r.tag();
    if (tag === KEY) key = r.key();
    else if (tag === VALUE) value = readValue(r, r.enter(), value);
    else r.skip(tag);
  }
  setEntry(struct, key, value);
}

function readValue(r: Reader, end: number, earlier: JsonValue): JsonValue {
  let value = earlier;
  while (r.pos < end) {
    const tag = r.tag();
    if (tag === STRING) value = r.string();
    else if (tag === NUMBER) value = r.double();
    else if (tag === BOOL) value = r.bool();
    else if (tag === LIST) value = readList(r, r.enter(), Array.isArray(value) ? value : []);
    else if (tag === STRUCT) value = readStruct(r, r.enter(), isStruct(value) ? value : {});
    else {
      r.skip(tag);
      if (tag === NULL) value = null;
    }
  }
  r.leave(end);
  return value;
}

function readList(r: Reader, end: number, list: JsonValue[]): JsonValue[] {
  while (r.pos < end) {
    const tag = r.tag();
    if (tag === ELEMENT) list.push(readValue(r, r.enter(), null));
    else r.skip(tag);
  }
  r.leave(end);
  return list;
}

function isStruct(value: JsonValue | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Writes a Struct, for generated code. */
export function writeStruct(w: Writer, struct: JsonObject | undefined): void {
  if (struct === undefined) w.refuse("a plain object", struct);
  for (const key of w.keys(0, struct)) {
    w.open(ENTRY);
    w.string(KEY, key);
    writeValue(w, VALUE, struct[key]);
    w.close();
  }
}

function writeValue(w: Writer, tag: number, value: JsonValue | undefined): void {
  w.enter(tag);
  if (typeof value === "string") w.string(STRING, value);
  else if (typeof value === "number") w.double(NUMBER, value);
  else if (typeof value === "boolean") w.bool(BOOL, value);
  else if (value === null) w.int32(NULL, 0);
  else if (Array.isArray(value)) {
    w.enter(LIST);
    for (const element of value) writeValue(w, ELEMENT, element);
    w.leave();
  } else if (isStruct(value)) {
    w.enter(STRUCT);
    writeStruct(w, value);
    w.leave();
  } else w.refuse("a JSON value", value);
  w.leave();
}
