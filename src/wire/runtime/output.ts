import { MAX_DEPTH } from "../../core/index.js";
import { MAX_BYTES, tooLarge } from "./fault.js";
import { encodeText, restoreStrayBytes } from "./utf8.js";

const INITIAL_CAPACITY = 4096;

/** A buffer that has grown past this is dropped after use, so that one huge message does not pin it. */
const KEPT_CAPACITY = 1 << 20;

/** Room for a tag and any number, or a tag and a length. */
const FIELD_ROOM = 16;

/** A growing scratch buffer, and the wire format's building blocks. It checks no values. */
export class Output {
  protected pos = 0;
  protected buffer = new Uint8Array(INITIAL_CAPACITY);
  protected view = new DataView(this.buffer.buffer);
  /** The last position at which there is still {@link FIELD_ROOM}. */
  private limit = INITIAL_CAPACITY - FIELD_ROOM;
  /** Where each open length-delimited value starts. A level of nesting can open a map entry and its value. */
  private readonly starts = new Int32Array(2 * MAX_DEPTH + 2);
  private opened = 0;

  /** Starts a length-delimited value. One byte is set aside for its length, which is enough for most. */
  open(tag: number): void {
    this.tag(tag);
    this.starts[this.opened++] = ++this.pos;
  }

  /** Finishes the value that was opened last. */
  close(): void {
    this.setLength(this.starts[--this.opened] ?? 0);
  }

  /** A copy of what was written. */
  result(): Uint8Array<ArrayBuffer> {
    const { buffer, pos } = this;
    if (pos > 16) return buffer.slice(0, pos);
    const result = new Uint8Array(pos);
    for (let i = 0; i < pos; i++) result[i] = buffer[i] ?? 0;
    return result;
  }

  /** What was written before a fault, with every length filled in. */
  remains(): Uint8Array {
    while (this.opened > 0) this.close();
    return this.buffer.subarray(0, this.pos);
  }

  /** Forgets what was written. */
  reset(): void {
    this.pos = 0;
    this.opened = 0;
    if (this.buffer.length > KEPT_CAPACITY) this.allocate(INITIAL_CAPACITY);
  }

  /** Makes room for a number, and writes its tag. The elements of a packed list have none, and pass 0. */
  protected tag(tag: number): void {
    if (this.pos > this.limit) this.grow(0);
    if (tag > 0x7f) this.varint32(tag);
    else if (tag !== 0) this.buffer[this.pos++] = tag;
  }

  protected varint32(value: number): void {
    const { buffer } = this;
    let { pos } = this;
    let rest = value;
    for (; rest >>> 7 !== 0; rest >>>= 7) buffer[pos++] = rest | 0x80;
    buffer[pos] = rest;
    this.pos = pos + 1;
  }

  protected varint64(low: number, high: number): void {
    const { buffer } = this;
    let { pos } = this;
    let rest = low;
    for (let above = high; above !== 0; above >>>= 7) {
      buffer[pos++] = rest | 0x80;
      rest = (rest >>> 7) | (above << 25);
    }
    this.pos = pos;
    this.varint32(rest);
  }

  protected raw(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.pos);
    this.pos += bytes.length;
  }

  /** Writes a length and UTF-8. */
  protected text(text: string, strict?: false): void {
    const { length } = text;
    this.reserve(3 * length);
    const start = this.pos + 1;
    this.pos = encodeText(text, length, this.buffer, this.view, start);
    if (strict === false && this.pos - start !== length)
      this.pos = restoreStrayBytes(text, this.buffer, start, this.pos);
    this.setLength(start);
  }

  /** Fills in the byte before `start` with the length of all that follows it. */
  private setLength(start: number): void {
    const length = this.pos - start;
    if (length < 0x80) this.buffer[start - 1] = length;
    else this.setLongLength(start, length);
  }

  private setLongLength(start: number, length: number): void {
    this.reserve(0);
    const extra = ((31 - Math.clz32(length)) / 7) | 0;
    this.buffer.copyWithin(start + extra, start, this.pos);
    this.pos = start - 1;
    this.varint32(length);
    this.pos += length;
  }

  protected reserve(count: number): void {
    if (this.pos + count > this.limit) this.grow(count);
  }

  private grow(count: number): void {
    const written = this.buffer.subarray(0, this.pos);
    const needed = this.pos + count + FIELD_ROOM;
    if (needed > MAX_BYTES) throw tooLarge();
    this.allocate(Math.min(Math.max(2 * this.buffer.length, needed + INITIAL_CAPACITY), MAX_BYTES));
    this.buffer.set(written);
  }

  private allocate(capacity: number): void {
    this.buffer = new Uint8Array(capacity);
    this.view = new DataView(this.buffer.buffer);
    this.limit = capacity - FIELD_ROOM;
  }
}
