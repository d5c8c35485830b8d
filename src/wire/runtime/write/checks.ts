// Checks on what holds values: messages, oneofs, lists and maps. A fault carries only a position, so each refusal
// first writes the tag of the field that is to blame.
import { Fault, WHOLE_FIELD } from "../fault.js";
import { describe, isRecord } from "../message.js";
import { numberKey } from "../values.js";
import { target } from "./output.js";

const { tag } = target;

/** What generated code is given to encode. It checks each value as it writes it. */
// biome-ignore lint/suspicious/noExplicitAny: no type can be trusted here
export type Unchecked = any;

const NO_ITEMS: readonly unknown[] = [];
const NO_CASE = { case: undefined };
const { hasOwnProperty: hasOwn } = Object.prototype;

/** Refuses the value whose tag was written last. */
export function refuse(p: number, expected: string, value: unknown, oneof?: string): never {
  throw new Fault("INVALID_VALUE", `expected ${expected}, got ${describe(value)}`, p, oneof);
}

/** Refuses a field of which nothing was written, or with tag 0 the message that is being written. */
export function refuseField(p: number, fieldTag: number, expected: string, value: unknown): never {
  refuse(tag(p, (fieldTag | WHOLE_FIELD) >>> 0), expected, value);
}

/** Refuses a oneof that names none of its fields. */
export function refuseOneof(p: number, name: string, value: unknown): never {
  refuse(tag(p, WHOLE_FIELD), "a oneof with one of its own cases", value, name);
}

/** Refuses what is neither a message of this type nor plain data. Generated code has let the usual forms pass. */
export function message(p: number, typeName: string, value: unknown): void {
  if (!isRecord(value) || value.$typeName !== undefined) refuse(p, `a message ${typeName}`, value);
}

/** The value of a list field. */
export function list(p: number, fieldTag: number, value: unknown, isPlain: boolean): readonly unknown[] {
  if (Array.isArray(value)) return value;
  return isPlain && value == null ? NO_ITEMS : refuseField(p, fieldTag, "an array", value);
}

/** The value of a oneof. */
export function oneof(p: number, name: string, value: unknown, isPlain: boolean): Unchecked {
  if (typeof value === "object" && value !== null) return value;
  return isPlain && value == null ? NO_CASE : refuseOneof(p, name, value);
}

/** The keys of a map field. */
export function keys(p: number, fieldTag: number, map: unknown): string[] {
  // Only an object without keys is looked at closely, which is slow. A Map or a Date has none.
  const indexed = Array.isArray(map) || ArrayBuffer.isView(map);
  const keys = typeof map === "object" && map !== null && !indexed ? Object.keys(map) : [];
  if (keys.length === 0 && !isRecord(map)) refuseField(p, fieldTag, "a plain object", map);
  return keys;
}

/** The keys of a map field as numbers. One that spells no number is left as it is, to be refused. */
export function numberKeys(p: number, fieldTag: number, map: unknown): (number | string)[] {
  const names = keys(p, fieldTag, map);
  // An object lists its indexes first and in order, so the last key tells whether they are 0, 1, 2 and so on.
  return names.at(-1) === `${names.length - 1}` ? names.map((_, index) => index) : names.map(numberKey);
}

/** Whether a field is set, where a prototype could answer for one that is not. */
export function has(message: object, name: string, isPlain: boolean): boolean {
  return hasOwn.call(message, name) || (isPlain && !(name in Object.prototype));
}

/** The properties that may be set. A message inherits only defaults, but plain data may inherit values or getters. */
export function setNames(message: object, isPlain: boolean): string[] {
  const parent: object | null = isPlain ? Object.getPrototypeOf(message) : null;
  return parent === null || parent === Object.prototype
    ? Object.keys(message)
    : [...Object.keys(message), ...namesIn(parent)];
}

function namesIn(prototype: object | null): string[] {
  if (prototype === null) return [];
  const names = Object.getOwnPropertyNames(prototype).filter((name) => !(name in Object.prototype));
  return [...names, ...namesIn(Object.getPrototypeOf(prototype))];
}
