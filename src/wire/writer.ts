import type { UnknownField } from "@bufbuild/protobuf";
import { MAX_DEPTH } from "../limits.js";
import { quote } from "../text.js";
import { HIGH, halves, LOW, signed } from "./bits.js";
import { Fault, tooDeep } from "./fault.js";
import { classOf, isBytes, isRecord } from "./message.js";
import { Output } from "./output.js";

const DECIMAL = /^-?\d{1,20}$/;
const MAX_FIELD_NUMBER = 2 ** 29 - 1;
const { hasOwnProperty: hasOwn } = Object.prototype;

/**
 * What generated code writes with. It is not for other use.
 *
 * Each method takes a field's tag and a value of any type, which it checks. The tag is written first, so that
 * after a fault the output ends in the field that is to blame.
 */
export class Writer extends Output {
  private depth = 1;

  /** Starts a nested message. */
  enter(tag: number): void {
    this.open(tag);
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.pos);
  }

  leave(): void {
    this.depth--;
    this.close();
  }

  enterGroup(tag: number): void {
    this.tag(tag);
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.pos);
  }

  leaveGroup(tag: number): void {
    this.depth--;
    this.tag(tag);
  }

  int32(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || (value | 0) !== value) this.refuse("an int32", value);
    if (value < 0) this.varint64(value, -1);
    else this.varint32(value);
  }

  uint32(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || value >>> 0 !== value) this.refuse("a uint32", value);
    this.varint32(value | 0);
  }

  sint32(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || (value | 0) !== value) this.refuse("an int32", value);
    this.varint32((value << 1) ^ (value >> 31));
  }

  fixed32(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || value >>> 0 !== value) this.refuse("a uint32", value);
    this.fourBytes(value);
  }

  sfixed32(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || (value | 0) !== value) this.refuse("an int32", value);
    this.fourBytes(value);
  }

  int64(tag: number, value: unknown): void {
    this.tag(tag);
    this.splitSigned(value);
    this.varint64(halves[LOW] ?? 0, halves[HIGH] ?? 0);
  }

  uint64(tag: number, value: unknown): void {
    this.tag(tag);
    this.splitUnsigned(value);
    this.varint64(halves[LOW] ?? 0, halves[HIGH] ?? 0);
  }

  sint64(tag: number, value: unknown): void {
    this.tag(tag);
    this.splitSigned(value);
    const low = halves[LOW] ?? 0;
    const high = halves[HIGH] ?? 0;
    const sign = high >> 31;
    this.varint64((low << 1) ^ sign, ((high << 1) | (low >>> 31)) ^ sign);
  }

  fixed64(tag: number, value: unknown): void {
    this.tag(tag);
    this.splitUnsigned(value);
    this.fourBytes(halves[LOW] ?? 0);
    this.fourBytes(halves[HIGH] ?? 0);
  }

  sfixed64(tag: number, value: unknown): void {
    this.tag(tag);
    this.splitSigned(value);
    this.fourBytes(halves[LOW] ?? 0);
    this.fourBytes(halves[HIGH] ?? 0);
  }

  float(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number" || (!Number.isFinite(Math.fround(value)) && Number.isFinite(value))) {
      this.refuse("a float", value);
    }
    this.view.setFloat32(this.pos, value, true);
    this.pos += 4;
  }

  double(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number") this.refuse("a double", value);
    this.view.setFloat64(this.pos, value, true);
    this.pos += 8;
  }

  bool(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "boolean") this.refuse("a boolean", value);
    this.buffer[this.pos++] = value ? 1 : 0;
  }

  string(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "string") this.refuse("a string", value);
    this.text(value);
  }

  bytes(tag: number, value: unknown): void {
    this.tag(tag);
    if (!isBytes(value)) this.refuse("a Uint8Array", value);
    this.varint32(value.length);
    this.raw(value);
  }

  unknown(fields: readonly UnknownField[]): void {
    for (const field of this.list(0, fields)) {
      const { no, wireType, data } = field ?? {};
      const valid = Number.isInteger(no) && no > 0 && no <= MAX_FIELD_NUMBER && isBytes(data);
      if (!valid || ![0, 1, 2, 3, 5].includes(wireType)) this.refuseField(0, "an unknown field", field);
      this.tag(no * 8 + wireType);
      this.raw(data);
    }
  }

  /** Whether a field is set, where a prototype would answer for one that is not. */
  has<Message extends object>(message: Message, name: keyof Message): boolean {
    return hasOwn.call(message, name);
  }

  /** Whether a `float` or `double` without presence is left out. Negative zero is not. */
  isZero(value: unknown): boolean {
    return Object.is(value, 0);
  }

  /** Whether a `bytes` field without presence is left out. */
  isEmpty(value: unknown): boolean {
    return isBytes(value) && value.length === 0;
  }

  /** The value of a list field, checked. */
  list<Item>(tag: number, list: readonly Item[]): readonly Item[] {
    if (!Array.isArray(list)) this.refuseField(tag, "an array", list);
    return list;
  }

  /** The keys of a map field, checked. */
  keys<Map extends object>(tag: number, map: Map): (keyof Map & (string | number))[] {
    if (!isRecord(map)) this.refuseField(tag, "a plain object", map);
    return Object.keys(map) as never;
  }

  // The conversions below return what they cannot convert, for the method that writes it to refuse.

  /** The 64-bit integer that a string spells: a map key, or a field with `jstype = JS_STRING`. */
  decimal(text: unknown): unknown {
    return typeof text === "string" && DECIMAL.test(text) ? BigInt(text) : new Unconverted(text);
  }

  /** The 32-bit integer that a map key spells. */
  numberKey(key: string | number): unknown {
    const number = Number(key);
    return `${number}` === key ? number : key;
  }

  /** The boolean that a map key spells. */
  boolKey(key: string | number): unknown {
    return key === "true" || (key === "false" ? false : key);
  }

  /** Refuses the value whose tag was written last. */
  refuse(expected: string, value: unknown): never {
    throw new Fault("INVALID_VALUE", `expected ${expected}, got ${describe(value)}`, this.pos);
  }

  /** Refuses a field of which nothing was written, or with tag 0 the message that is being written. */
  refuseField(tag: number, expected: string, value: unknown): never {
    this.tag(tag);
    this.refuse(expected, value);
  }

  /** Refuses what stands in place of a message. */
  refuseMessage(typeName: string, value: unknown): never {
    this.refuse(`a message ${typeName}`, value);
  }

  /** Refuses a oneof that names none of its fields. */
  refuseOneof(name: string, value: unknown): never {
    this.refuse(`one of the cases of ${name}`, value);
  }

  /** What was written before a fault, with every length filled in. */
  remains(): Uint8Array {
    while (this.opened > 0) this.close();
    return this.buffer.subarray(0, this.pos);
  }

  override reset(): void {
    super.reset();
    this.depth = 1;
  }

  private splitSigned(value: unknown): void {
    if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) this.refuse("an int64", value);
    signed[0] = value;
  }

  private splitUnsigned(value: unknown): void {
    if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) this.refuse("a uint64", value);
    signed[0] = value;
  }

  private fourBytes(value: number): void {
    this.view.setInt32(this.pos, value, true);
    this.pos += 4;
  }
}

class Unconverted {
  readonly value: unknown;
  constructor(value: unknown) {
    this.value = value;
  }
}

/** Says what a value is. Text and bytes are never shown, since they may be secret. */
export function describe(value: unknown): string {
  if (value instanceof Unconverted) return `${describe(value.value)} in place of a decimal string`;
  if (typeof value === "number") return `the number ${value}`;
  if (typeof value === "bigint") return BigInt.asIntN(128, value) === value ? `${value}n` : "a huge bigint";
  if (value === undefined || value === null) return `${value}`;
  if (typeof value !== "object") return `a ${typeof value}`;
  if ("$typeName" in value && typeof value.$typeName === "string")
    return `a message ${quote(value.$typeName)}`;
  return isRecord(value) ? "a plain object" : `an instance of ${classOf(value)}`;
}
