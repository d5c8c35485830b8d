import type { Message } from "@bufbuild/protobuf";
import { MAX_DEPTH } from "../limits.js";
import { float32, float64, HIGH, halves, LOW, signed, unsigned } from "./bits.js";
import { malformed, tooDeep } from "./fault.js";
import { NO_BYTES, setEntry } from "./message.js";
import { decodeText } from "./text-decoder.js";

/** What a byte past the end of the input reads as: it leads off every fast path, to the code that checks. */
const PAST_END = 0xff;

/**
 * The cursor that generated code reads with. It is not for other use.
 *
 * Each read is checked against the end of the input only. One that runs over the end of its own message is
 * caught when that message is left. An `end` beyond the input stands for a group: the excess is its field number.
 */
export class Reader {
  pos = 0;
  private depth = 1;
  private readonly input: Uint8Array;
  private readonly size: number;

  constructor(input: Uint8Array) {
    this.input = input;
    this.size = input.length;
  }

  tag(): number {
    const byte = this.input[this.pos] ?? PAST_END;
    if (byte > 0x7f) return this.header("tag");
    this.pos++;
    return byte;
  }

  /** Reads a length, and returns where the value after it ends. */
  end(): number {
    const byte = this.input[this.pos] ?? PAST_END;
    const end = this.pos + 1 + byte;
    if (byte > 0x7f || end > this.size) return this.farEnd();
    this.pos++;
    return end;
  }

  /** Starts a nested message, and returns its end. */
  enter(): number {
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.pos);
    return this.end();
  }

  /** Starts a group, and returns its end. */
  enterGroup(fieldNumber: number): number {
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.pos);
    return this.size + fieldNumber;
  }

  /** Starts the empty message that stands for a map entry's missing value, and returns its end. */
  enterNothing(): number {
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.pos - 1);
    return this.pos;
  }

  /** Finishes a message or a group. */
  leave(end: number): void {
    this.depth--;
    if (this.pos !== end) this.overrun(end);
  }

  /** Whether a map entry or a packed list has more to read. */
  before(end: number): boolean {
    if (this.pos > end) this.overrun(end);
    return this.pos < end;
  }

  int32(): number {
    const byte = this.input[this.pos] ?? PAST_END;
    if (byte > 0x7f) return this.varint();
    this.pos++;
    return byte;
  }

  uint32(): number {
    return this.int32() >>> 0;
  }

  sint32(): number {
    const zigzag = this.int32();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  enum<Value extends number>(): Value {
    return this.int32() as Value;
  }

  /** The enum value that comes next, left unread. */
  peek(): number {
    const start = this.pos;
    const value = this.int32();
    this.pos = start;
    return value;
  }

  bool(): boolean {
    const byte = this.input[this.pos] ?? PAST_END;
    if (byte > 0x7f) return this.uint64() !== 0n;
    this.pos++;
    return byte !== 0;
  }

  int64(): bigint {
    halves[LOW] = this.varint();
    return signed[0] ?? 0n;
  }

  uint64(): bigint {
    halves[LOW] = this.varint();
    return unsigned[0] ?? 0n;
  }

  sint64(): bigint {
    const low = this.varint();
    const high = halves[HIGH] ?? 0;
    const sign = -(low & 1);
    halves[LOW] = ((low >>> 1) | (high << 31)) ^ sign;
    halves[HIGH] = (high >>> 1) ^ sign;
    return signed[0] ?? 0n;
  }

  sfixed32(): number {
    const { input } = this;
    const at = this.advance(4);
    return (
      (input[at] ?? 0) |
      ((input[at + 1] ?? 0) << 8) |
      ((input[at + 2] ?? 0) << 16) |
      ((input[at + 3] ?? 0) << 24)
    );
  }

  fixed32(): number {
    return this.sfixed32() >>> 0;
  }

  float(): number {
    halves[0] = this.sfixed32();
    return float32[0] ?? 0;
  }

  sfixed64(): bigint {
    this.eightBytes();
    return signed[0] ?? 0n;
  }

  fixed64(): bigint {
    this.eightBytes();
    return unsigned[0] ?? 0n;
  }

  double(): number {
    this.eightBytes();
    return float64[0] ?? 0;
  }

  /** Reads text that must be valid UTF-8. */
  string(): string {
    return this.text(true);
  }

  /** Reads text whose schema asks for no validation. Invalid UTF-8 becomes U+FFFD. */
  lenientString(): string {
    return this.text(false);
  }

  bytes(): Uint8Array<ArrayBuffer> {
    const end = this.end();
    const start = this.pos;
    this.pos = end;
    return this.copy(start);
  }

  /** Whether a field was read already, where `Object.prototype` has a property of its name. */
  has(message: Message, name: string): boolean {
    return Object.hasOwn(message, name);
  }

  /** Sets an entry of a map with string keys. */
  put<Value>(map: Record<string, Value>, key: string, value: Value): void {
    setEntry(map, key, value);
  }

  /**
   * Handles a tag that is no field of the message: closes the group that is being read, or else keeps the
   * value in `$unknown`, if there is a message to keep it in. Returns the message's end.
   */
  other(message: Message | undefined, tag: number, end: number): number {
    if ((tag & 7) === 4 && end > this.size && tag >>> 3 === end - this.size) return this.pos;
    const start = this.pos;
    this.skip(tag);
    if (message !== undefined) this.keep(message, tag, start);
    return end;
  }

  /** Keeps what was read since `start` as an unknown field. */
  keep(message: Message, tag: number, start: number): void {
    message.$unknown ??= [];
    message.$unknown.push({ no: tag >>> 3, wireType: tag & 7, data: this.copy(start) });
  }

  /** Passes over the value of the tag that was just read. */
  skip(tag: number): void {
    if (tag >>> 3 === 0) throw malformed("a tag has field number 0", this.pos - 1);
    switch (tag & 7) {
      case 0:
        this.int32();
        break;
      case 1:
        this.advance(8);
        break;
      case 2:
        this.pos = this.end();
        break;
      case 3:
        this.enterGroup(tag >>> 3);
        for (let inner = this.tag(); inner !== tag + 1; inner = this.tag()) this.skip(inner);
        this.depth--;
        break;
      case 4:
        throw malformed(`group ${tag >>> 3} ends but is not open`, this.pos - 1);
      case 5:
        this.advance(4);
        break;
      default:
        throw malformed(`wire type ${tag & 7} does not exist`, this.pos - 1);
    }
  }

  private text(strict: boolean): string {
    const end = this.end();
    const start = this.pos;
    this.pos = end;
    return decodeText(this.input, start, end, strict);
  }

  /** Reads a varint of any length. Returns its low half, and leaves the other in `halves`. */
  private varint(): number {
    const { input } = this;
    let { pos } = this;
    let low = 0;
    let high = 0;
    for (let shift = 0; shift < 70; shift += 7) {
      const byte = input[pos++] ?? PAST_END;
      if (shift < 32) low |= (byte & 0x7f) << shift;
      if (shift >= 28) high |= shift === 28 ? (byte & 0x7f) >> 4 : (byte & 0x7f) << (shift - 32);
      if (byte < 0x80) {
        this.pos = pos;
        halves[HIGH] = high;
        return low;
      }
    }
    throw malformed(
      pos > this.size ? "the input ends too soon" : "a varint is longer than 10 bytes",
      this.pos,
    );
  }

  /** Reads a tag or a length, which unlike a value may not lose bits. */
  private header(kind: "tag" | "length"): number {
    const start = this.pos;
    const value = this.varint();
    if (this.pos - start > 5 || halves[HIGH] !== 0)
      throw malformed(`a ${kind} is longer than 32 bits`, start);
    return value >>> 0;
  }

  private farEnd(): number {
    const start = this.pos;
    const length = this.header("length");
    const left = this.size - this.pos;
    if (length > left) throw malformed(`the length is ${length}, but the input ends after ${left}`, start);
    return this.pos + length;
  }

  /** Moves on by `count` bytes, and returns where they start. */
  private advance(count: number): number {
    const start = this.pos;
    if (start + count > this.size) throw malformed("the input ends too soon", start);
    this.pos = start + count;
    return start;
  }

  private eightBytes(): void {
    halves[LOW] = this.sfixed32();
    halves[HIGH] = this.sfixed32();
  }

  private copy(start: number): Uint8Array<ArrayBuffer> {
    const { input } = this;
    const length = this.pos - start;
    if (length === 0) return NO_BYTES;
    if (length > 64) return new Uint8Array(input.subarray(start, this.pos));
    const copy = new Uint8Array(length);
    for (let i = 0; i < length; i++) copy[i] = input[start + i] ?? 0;
    return copy;
  }

  private overrun(end: number): never {
    throw malformed("a value runs past the end of what holds it", end - 1);
  }
}
