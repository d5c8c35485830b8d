import type { UnknownField } from "@bufbuild/protobuf";
import { MAX_DEPTH } from "../../core/index.js";
import * as bits from "./bits.js";
import { Fault, tooDeep, WHOLE_FIELD } from "./fault.js";
import { describe, isBytes, isRecord } from "./message.js";
import { Output } from "./output.js";

const { halves, signed, LOW, HIGH } = bits;
const DECIMAL = /^-?\d{1,20}$/;
const WIRE_TYPES = [0, 1, 2, 3, 5];
const MAX_FIELD_NUMBER = 2 ** 29 - 1;
const { hasOwnProperty: hasOwn } = Object.prototype;

/** Whether a value is a number that does not overflow 32 bits. */
function isFloat(value: unknown): value is number {
  return typeof value === "number" && (Number.isFinite(Math.fround(value)) || !Number.isFinite(value));
}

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
    if (!isFloat(value)) this.refuse("a float", value);
    this.view.setFloat32(this.pos, value, true);
    this.pos += 4;
  }

  double(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "number") this.refuse("a double", value);
    this.view.setFloat64(this.pos, value, true);
    this.pos += 8;
  }

  /** Writes the elements of a packed list, as {@link float} would but with one check of the room left. */
  floats(list: readonly unknown[]): void {
    const { length } = list;
    this.reserve(4 * length);
    const { view, pos } = this;
    for (let i = 0; i < length; i++) {
      const value = list[i];
      if (!isFloat(value)) this.refuse("a float", value);
      view.setFloat32(pos + 4 * i, value, true);
    }
    this.pos += 4 * length;
  }

  doubles(list: readonly unknown[]): void {
    const { length } = list;
    this.reserve(8 * length);
    const { view, pos } = this;
    for (let i = 0; i < length; i++) {
      const value = list[i];
      if (typeof value !== "number") this.refuse("a double", value);
      view.setFloat64(pos + 8 * i, value, true);
    }
    this.pos += 8 * length;
  }

  bool(tag: number, value: unknown): void {
    this.tag(tag);
    if (typeof value !== "boolean") this.refuse("a boolean", value);
    this.buffer[this.pos++] = value ? 1 : 0;
  }

  /** `strict` is false where the schema asks for no validation, so that the text may have stray bytes. */
  string(tag: number, value: unknown, strict?: false): void {
    this.tag(tag);
    if (typeof value !== "string") this.refuse("a string", value);
    this.text(value, strict);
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
      if (!valid || !WIRE_TYPES.includes(wireType)) this.refuseField(0, "an unknown field", field);
      this.tag(no * 8 + wireType);
      this.raw(data);
    }
  }

  /** Whether a field is set, where a prototype would answer for one that is not. */
  has<Message extends object>(message: Message, name: keyof Message): boolean {
    return hasOwn.call(message, name);
  }

  /** The properties of a message that do not come from its prototype. */
  ownKeys(message: object): string[] {
    return Object.keys(message);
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

  /** The value of a oneof, checked. */
  oneof<Oneof>(name: string, oneof: Oneof): Oneof {
    if (typeof oneof !== "object" || oneof === null) this.refuseOneof(name, oneof);
    return oneof;
  }

  /** The keys of a map field, checked. */
  keys<Map extends object>(tag: number, map: Map): (keyof Map & (string | number))[] {
    // Only an object without keys is looked at closely, which is slow. A Map or a Date has none.
    const indexed = Array.isArray(map) || ArrayBuffer.isView(map);
    const keys = typeof map === "object" && map !== null && !indexed ? Object.keys(map) : [];
    if (keys.length === 0 && !isRecord(map)) this.refuseField(tag, "a plain object", map);
    return keys as never;
  }

  /** The 64-bit integer that a string spells: a map key, or a field with `jstype = JS_STRING`. */
  decimal(tag: number, text: unknown): bigint {
    if (typeof text !== "string" || !DECIMAL.test(text)) this.refuseField(tag, "a decimal string", text);
    return BigInt(text);
  }

  /** The 32-bit integer that a map key spells, or else the key, to be refused. */
  numberKey(key: string | number): unknown {
    const number = +key;
    return `${number}` === key ? number : key;
  }

  /** The boolean that a map key spells, or else the key, to be refused. */
  boolKey(key: string | number): unknown {
    return key === "true" || (key === "false" ? false : key);
  }

  /** Refuses the value whose tag was written last. */
  refuse(expected: string, value: unknown, oneof?: string): never {
    throw new Fault("INVALID_VALUE", `expected ${expected}, got ${describe(value)}`, this.pos, oneof);
  }

  /** Refuses a field of which nothing was written, or with tag 0 the message that is being written. */
  refuseField(tag: number, expected: string, value: unknown): never {
    this.tag((tag | WHOLE_FIELD) >>> 0);
    this.refuse(expected, value);
  }

  /** Refuses what stands in place of a message. */
  refuseMessage(typeName: string, value: unknown): never {
    this.refuse(`a message ${typeName}`, value);
  }

  /** Refuses a oneof that names none of its fields. */
  refuseOneof(name: string, value: unknown): never {
    this.tag(WHOLE_FIELD);
    this.refuse("a oneof with one of its own cases", value, name);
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
