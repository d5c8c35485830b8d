import * as bits from "./bits.js";
import { Fault, MAX_BYTES, malformed, tooLarge } from "./fault.js";
import { keySlot, MAX_KEY_BYTES, recentKeys } from "./keys.js";
import { NO_BYTES } from "./message.js";
import { decodeText, decodeWindow, isAscii, WINDOW_SIZE } from "./utf8.js";

// The engine folds a module's own constants into the code, but not its imports.
const { halves, signed, unsigned, LOW, HIGH } = bits;
const { substring } = String.prototype;

/** What a byte past the end of the input reads as: it leads off every fast path, to the code that checks. */
const PAST_END = 0xff;

/** Input up to this size is copied into the cursor's own memory, which is cheaper than making views of it. */
const STAGE_SIZE = 2048;
/** Room after staged input for enough of {@link PAST_END} to stop the longest varint. */
const STAGE_MARGIN = 12;

/** A window is worth decoding when at least this much input is left, and the string is at most this long. */
const WINDOW_MIN_INPUT = 16;
const WINDOW_MAX_TEXT = 256;

/** The short bytes values of one large input share blocks of this size. A buffer each would double their memory. */
const BLOCK_SIZE = 2048;

/** V8 makes a hash table of an array that is lengthened past the first, and ends the process soon after the second. */
const MAX_PRESIZED = 2 ** 25;
const MAX_PACKED = 100_000_000;

/** A cursor over the wire format's scalars. Each read is checked against the end of the input. */
export class Input {
  pos = 0;
  protected size = 0;
  private readonly stage = new Uint8Array(STAGE_SIZE + STAGE_MARGIN);
  private readonly stageView = new DataView(this.stage.buffer);
  private input: Uint8Array = this.stage;
  private view: DataView = this.stageView;
  private window = "";
  private windowStart = 0;
  private windowEnd = 0;
  private block = NO_BYTES.buffer;
  private blockUsed = 0;

  /** Starts on new input. The cursor must be new or released. */
  load(bytes: Uint8Array): void {
    const size = bytes.length;
    this.pos = 0;
    this.size = size;
    this.windowEnd = 0;
    if (size > STAGE_SIZE) {
      if (size > MAX_BYTES) throw tooLarge();
      // A plain view, because the `slice` of a Node.js Buffer does not copy.
      this.input = new Uint8Array(bytes.buffer, bytes.byteOffset, size);
      this.view = new DataView(bytes.buffer, bytes.byteOffset, size);
      return;
    }
    if (size > 0) this.stage.set(bytes);
    for (let i = 0; i < STAGE_MARGIN; i += 4) this.stageView.setInt32(size + i, -1);
  }

  /** Lets go of the input. */
  release(): void {
    if (this.size <= STAGE_SIZE) return;
    this.input = this.stage;
    this.view = this.stageView;
    this.block = NO_BYTES.buffer;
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

  int32(): number {
    const byte = this.input[this.pos] ?? PAST_END;
    if (byte > 0x7f) return this.longInt32();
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

  bool(): boolean {
    const byte = this.input[this.pos] ?? PAST_END;
    if (byte > 0x7f) return this.uint64() !== 0n;
    this.pos++;
    return byte !== 0;
  }

  int64(): bigint {
    this.varint();
    return signed[0] ?? 0n;
  }

  uint64(): bigint {
    this.varint();
    return unsigned[0] ?? 0n;
  }

  sint64(): bigint {
    this.varint();
    const low = halves[LOW] ?? 0;
    const high = halves[HIGH] ?? 0;
    const sign = -(low & 1);
    halves[LOW] = ((low >>> 1) | (high << 31)) ^ sign;
    halves[HIGH] = (high >>> 1) ^ sign;
    return signed[0] ?? 0n;
  }

  fixed32(): number {
    return this.view.getUint32(this.advance(4), true);
  }

  sfixed32(): number {
    return this.view.getInt32(this.advance(4), true);
  }

  fixed64(): bigint {
    this.eightBytes();
    return unsigned[0] ?? 0n;
  }

  sfixed64(): bigint {
    this.eightBytes();
    return signed[0] ?? 0n;
  }

  float(): number {
    return this.view.getFloat32(this.advance(4), true);
  }

  double(): number {
    return this.view.getFloat64(this.advance(8), true);
  }

  /** Reads text. Where the schema asks for no validation, it may have stray bytes. */
  string(strict = true): string {
    const end = this.end();
    const start = this.pos;
    this.pos = end;
    if (end - start > WINDOW_MAX_TEXT || !isAscii(this.view, start, end))
      return decodeText(this.input, start, end, strict);
    if (end > this.windowEnd) {
      if (this.size - start < WINDOW_MIN_INPUT) return decodeText(this.input, start, end, strict);
      this.moveWindow(start);
    }
    return substring.call(this.window, start - this.windowStart, end - this.windowStart);
  }

  /** Reads a map's key, which has to be valid UTF-8. */
  key(): string {
    const start = this.pos + 1;
    const length = this.input[this.pos] ?? PAST_END;
    if (length > MAX_KEY_BYTES || start + MAX_KEY_BYTES > this.size) return this.string();
    const slot = keySlot(this.view, start, length);
    recentKeys[slot] ??= this.string();
    this.pos = start + length;
    return recentKeys[slot];
  }

  bytes(): Uint8Array<ArrayBuffer> {
    const end = this.end();
    const start = this.pos;
    this.pos = end;
    return this.copy(start);
  }

  /**
   * Starts a packed list whose elements are `width` bytes each, or varints if that is 0. Returns how long `list`
   * will be with them, and makes it so at once if that saves growing it.
   */
  packed(list: unknown[], width: 0 | 4 | 8): number {
    const { input } = this;
    const end = this.end();
    const count = width === 0 ? this.countVarints(end) : (end - this.pos) / width;
    const whole = width === 0 ? end === this.pos || (input[end - 1] ?? 0) < 0x80 : Number.isInteger(count);
    if (!whole) throw malformed("a packed list ends inside a value", end - 1);
    const length = list.length + count;
    if (length > MAX_PACKED)
      throw new Fault("LIMIT_EXCEEDED", `a list has more than ${MAX_PACKED} elements`, this.pos);
    if (count > 16 && length <= MAX_PRESIZED) list.length = length;
    return length;
  }

  /** Moves on by `count` bytes, and returns where they start. */
  protected advance(count: number): number {
    const start = this.pos;
    if (start + count > this.size) throw malformed("the input ends too soon", start);
    this.pos = start + count;
    return start;
  }

  /** A copy of what was read since `start`. */
  protected copy(start: number): Uint8Array<ArrayBuffer> {
    const { input } = this;
    const length = this.pos - start;
    if (length === 0) return NO_BYTES;
    const shares = this.size > STAGE_SIZE && length <= BLOCK_SIZE / 4;
    if (!shares && length > 16) return input.slice(start, this.pos);
    const copy = shares ? this.partOfBlock(length) : new Uint8Array(length);
    if (length > 32) copy.set(input.subarray(start, this.pos));
    else for (let i = 0; i < length; i++) copy[i] = input[start + i] ?? 0;
    return copy;
  }

  private partOfBlock(length: number): Uint8Array<ArrayBuffer> {
    if (this.blockUsed + length > this.block.byteLength) {
      this.block = new ArrayBuffer(BLOCK_SIZE);
      this.blockUsed = 0;
    }
    this.blockUsed += length;
    return new Uint8Array(this.block, this.blockUsed - length, length);
  }

  /** Counts the bytes that end a varint, four at a time. */
  private countVarints(end: number): number {
    const { view } = this;
    let count = 0;
    let i = this.pos;
    for (; i + 4 <= end; i += 4)
      count += Math.imul((~view.getInt32(i, true) >>> 7) & 0x01010101, 0x01010101) >>> 24;
    for (; i < end; i++) count += 1 - (view.getUint8(i) >> 7);
    return count;
  }

  private moveWindow(start: number): void {
    this.windowStart = start;
    this.windowEnd = Math.min(start + WINDOW_SIZE, this.size);
    this.window = decodeWindow(this.view, start, this.windowEnd);
  }

  /** Reads a varint whose first byte is known to have more after it. */
  private longInt32(): number {
    const { input, pos } = this;
    const second = input[pos + 1] ?? PAST_END;
    const value = ((input[pos] ?? 0) & 0x7f) | (second << 7);
    if (second < 0x80) {
      this.pos = pos + 2;
      return value;
    }
    this.varint();
    return halves[LOW] ?? 0;
  }

  /** Reads a varint into `halves`. */
  private varint(): void {
    const { input } = this;
    let { pos } = this;
    let low = 0;
    let high = 0;
    let byte = PAST_END;
    for (let shift = 0; shift < 35 && byte > 0x7f; shift += 7) {
      byte = input[pos++] ?? PAST_END;
      low |= (byte & 0x7f) << shift;
    }
    if (pos - this.pos === 5) high = (byte & 0x7f) >> 4;
    for (let shift = 3; shift < 38 && byte > 0x7f; shift += 7) {
      byte = input[pos++] ?? PAST_END;
      high |= (byte & 0x7f) << shift;
    }
    if (byte > 0x7f)
      throw malformed(
        pos > this.size ? "the input ends too soon" : "a varint is longer than 10 bytes",
        this.pos,
      );
    this.pos = pos;
    halves[LOW] = low;
    halves[HIGH] = high;
  }

  /** Reads a tag or a length, which unlike a value may not lose bits. */
  private header(kind: "tag" | "length"): number {
    const start = this.pos;
    const value = this.int32();
    const length = this.pos - start;
    if (length > 5 || (length === 5 && halves[HIGH] !== 0))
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

  private eightBytes(): void {
    const start = this.advance(8);
    halves[LOW] = this.view.getInt32(start, true);
    halves[HIGH] = this.view.getInt32(start + 4, true);
  }
}
