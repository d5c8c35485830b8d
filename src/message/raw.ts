// Reads and writes the fields of any message. protobuf-es's reflection would allocate a wrapper at every step.
import { create } from "@bufbuild/protobuf";
import { setEntry } from "../core/index.js";
import type {
  FieldRules,
  MemberRules,
  MessageRules,
  OneofRules,
  RawMessage,
  RawValue,
} from "../schema/index.js";
import { decodeField, encodeField } from "./encoded.js";

export type { RawMessage, RawValue };

/** A list field's value. */
export type RawList = readonly RawValue[];
/** A map field's value. */
export type RawMap = Record<string, RawValue>;

/** A map with some entries changed, without a copy of the others. A change to undefined deletes the entry. */
export class PatchedMap {
  constructor(
    readonly base: RawMap,
    readonly changes: ReadonlyMap<string, RawValue>,
  ) {}
}

/** A field's value: undefined if it has explicit presence and is unset. */
export function read(message: RawMessage, field: FieldRules): RawValue {
  return field.isProperty ? (message[field.localName] ?? field.zero) : readIndirect(message, field);
}

/** Kept apart so that the engine inlines {@link read}. */
function readIndirect(message: RawMessage, field: FieldRules): RawValue {
  if (field.oneof !== undefined) {
    const selected = message[field.oneof.localName];
    return selected?.case === field.localName ? selected.value : undefined;
  }
  if (field.isEncoded) return decodeField(message, field);
  if (field.inheritsDefault && !Object.hasOwn(message, field.localName)) return undefined;
  return message[field.localName] ?? field.zero;
}

/** Sets a field, or clears it for undefined. An extension or an Any's payload is encoded when the draft is copied. */
export function write(message: RawMessage, field: FieldRules, value: RawValue): void {
  if (field.oneof !== undefined) {
    message[field.oneof.localName] =
      value === undefined ? { case: undefined } : { case: field.localName, value };
  } else if (field.isEncoded) {
    message.$decoded = new Map(message.$decoded).set(field, value);
  } else {
    message[field.localName] =
      value ?? (field.shape === "list" ? [] : field.shape === "map" ? {} : field.zero);
  }
}

/**
 * A copy of a draft with the values in its `$decoded` encoded to bytes. Those values must have no `$decoded` of their
 * own.
 */
export function encodeDraft(rules: MessageRules, { $decoded, ...rest }: RawMessage): RawMessage {
  const message = shallowCopy(rules, rest);
  for (const [field, value] of $decoded ?? []) encodeField(message, field, value);
  return message;
}

/** Plain data in a form that {@link read} can read. A class instance may keep its fields in inherited getters. */
export function asMessage(rules: MessageRules, data: RawValue): RawMessage {
  const isInstance =
    typeof data === "object" && data !== null && Object.getPrototypeOf(data) !== Object.prototype;
  return isInstance ? create(rules.desc, data) : data;
}

/** The member that a oneof has set. */
export function caseOf(message: RawMessage, oneof: OneofRules): FieldRules | undefined {
  const selected: string | undefined = message[oneof.localName]?.case;
  return selected === undefined ? undefined : oneof.cases.get(selected);
}

/** The field that a member stands for in this message: itself, a oneof's case, or an Any's known payload. */
export function fieldOf(message: RawMessage, member: MemberRules): FieldRules | undefined {
  if (member.kind === "oneof") return caseOf(message, member);
  return member.payloadOf?.(message.typeUrl ?? "") ?? member;
}

/** Whether a value is unset, a zero without explicit presence, or a list or map with no entries. */
export function isEmpty(field: FieldRules, value: RawValue): boolean {
  if (value === undefined) return true;
  if (field.shape === "map") return !hasEntries(value);
  if (field.zero === undefined) return false;
  if (field.shape === "list" || field.type === "bytes") return value.length === 0;
  // The wire format tells -0 from 0.
  return value === field.zero && !Object.is(value, -0);
}

/** Whether a field is empty, or holds a string or bytes of no length. */
export function isBlank(field: FieldRules, value: RawValue): boolean {
  return value === "" || isEmpty(field, value) || (field.type === "bytes" && value.length === 0);
}

/** V8 keeps a wider message as a dictionary, and `Object.assign` is several times slower than a loop on those. */
const MAX_ASSIGNED_MEMBERS = 24;

/** A message with the same values, which can be written to. */
export function shallowCopy(rules: MessageRules, message: RawMessage): RawMessage {
  // Plain data stays plain: with a prototype or a type name, it would pass for a complete message.
  const isPlainData = message.$typeName === undefined;
  const copy: RawMessage = rules.prototype === undefined || isPlainData ? {} : Object.create(rules.prototype);
  if (isPlainData || rules.members.length <= MAX_ASSIGNED_MEMBERS) return Object.assign(copy, message);
  copy.$typeName = rules.typeName;
  for (const member of rules.members) {
    const isDirect = member.kind === "oneof" || member.isProperty;
    const value = isDirect ? message[member.localName] : member.isEncoded ? undefined : read(message, member);
    if (value !== undefined) copy[member.localName] = value;
  }
  if (message.$unknown !== undefined) copy.$unknown = message.$unknown;
  if (rules.hasEncoded && message.$decoded !== undefined) copy.$decoded = message.$decoded;
  return copy;
}

/** A map's value for a key, whatever `Object.prototype` has by that name. */
export function getEntry(map: RawMap | PatchedMap, key: string): RawValue {
  if (map instanceof PatchedMap) return map.changes.has(key) ? map.changes.get(key) : getEntry(map.base, key);
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** A map's keys. */
export function keysOf(map: RawMap | PatchedMap): string[] {
  if (!(map instanceof PatchedMap)) return Object.keys(map);
  const { base, changes } = map;
  const keys = Object.keys(base).filter((key) => !changes.has(key) || changes.get(key) !== undefined);
  for (const key of changes.keys()) if (!Object.hasOwn(base, key)) keys.push(key);
  return keys;
}

/** Whether a map or Struct has an entry. */
export function hasEntries(map: RawMap | PatchedMap): boolean {
  if (map instanceof PatchedMap)
    for (const value of map.changes.values()) if (value !== undefined) return true;
  return keysOf(map).length > 0;
}

/** A new map with what `convert` makes of each value, but for those it makes undefined. */
export function mapEntries(
  map: RawMap | PatchedMap,
  convert: (value: RawValue, key: string) => RawValue,
): RawMap {
  const converted: RawMap = {};
  for (const key of keysOf(map)) {
    const value = convert(map instanceof PatchedMap ? getEntry(map, key) : map[key], key);
    if (value !== undefined) setEntry(converted, key, value);
  }
  return converted;
}
