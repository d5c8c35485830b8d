import { encodeText } from "../../../wire/runtime/index.js";
import * as ascii from "../ascii.js";
import { Fault } from "../fault.js";

const { BACKSLASH, COMMA, QUOTE, SPACE, specialBytes } = ascii;

/** Room that is free after every {@link Output.reserve}: enough for any number and its punctuation. */
const SLACK = 48;
const INITIAL_BYTES = 1 << 14;
/** A larger buffer is not kept for the next call. */
const MAX_KEPT_BYTES = 1 << 22;
/** The longest string of V8, which has the lowest limit among engines. */
export const MAX_TEXT_BYTES: number = 2 ** 29 - 24;
/** Longer strings are quoted and encoded by the engine, whose calls cost more and whose loops cost less. */
const SHORT_TEXT = 200;

/** For each ASCII character with a short escape, such as `\n`, the letter of that. */
const ESCAPE_LETTERS = /*@__PURE__*/ Uint8Array.from({ length: 128 }, (_, code) => {
  const quoted = JSON.stringify(String.fromCharCode(code));
  return quoted.length === 4 ? quoted.charCodeAt(2) : 0;
});

/** Strings come in many internal forms, so looking the method up on each one would be slow. */
function codeAt(text: string, index: number): number {
  return String.prototype.charCodeAt.call(text, index);
}

/** JSON text on its way out, as UTF-8. Every value ends in a comma, and a closing bracket replaces the last. */
export class Output {
  bytes: Uint8Array<ArrayBuffer> = new Uint8Array(INITIAL_BYTES);
  view: DataView = new DataView(this.bytes.buffer);
  pos = 0;
  private limit = INITIAL_BYTES - SLACK;

  /** Makes room for `count` bytes and for {@link SLACK}, and returns the position to write at. */
  reserve(count = 0): number {
    if (this.pos + count > this.limit) this.grow(this.pos + count + SLACK);
    return this.pos;
  }

  private grow(size: number): void {
    if (this.pos > MAX_TEXT_BYTES) this.tooLarge();
    const written = this.bytes.subarray(0, this.pos);
    this.allocate(Math.max(size, 2 * this.bytes.length));
    this.bytes.set(written);
  }

  private allocate(size: number): void {
    this.bytes = new Uint8Array(size);
    this.view = new DataView(this.bytes.buffer);
    this.limit = size - SLACK;
  }

  private tooLarge(): never {
    throw new Fault("LIMIT_EXCEEDED", `the text would have more than ${MAX_TEXT_BYTES} bytes`, 0);
  }

  /** A view of the finished text. */
  result(): Uint8Array<ArrayBuffer> {
    if (this.pos > MAX_TEXT_BYTES) this.tooLarge();
    return new Uint8Array(this.bytes.buffer, 0, this.pos - 1);
  }

  /** Gets ready for the next message. */
  release(): void {
    this.pos = 0;
    if (this.bytes.length > MAX_KEPT_BYTES) this.allocate(INITIAL_BYTES);
  }

  /** Ends a token at `end`, with a comma or the colon after a key. */
  endAt(end: number, separator = COMMA): void {
    this.bytes[end] = separator;
    this.pos = end + 1;
  }

  /** Writes an opening bracket or brace. */
  open(opener: number): void {
    this.endAt(this.reserve(), opener);
  }

  /** Writes a closing bracket or brace. */
  close(closer: number): void {
    const pos = this.reserve();
    const at = this.bytes[pos - 1] === COMMA ? pos - 1 : pos;
    this.bytes[at] = closer;
    this.endAt(at + 1);
  }

  /** Writes text that is JSON already, and returns where it ends. */
  raw(json: string): number {
    const pos = this.reserve(3 * json.length);
    return encodeText(json, json.length, this.bytes, this.view, pos);
  }

  /** Writes a string as `JSON.stringify` does, and returns where it ends. */
  quoted(text: string): number {
    const { length } = text;
    if (length > SHORT_TEXT) return this.longQuoted(text);
    const start = this.reserve(3 * length) + 1;
    const { bytes, view } = this;
    bytes[start - 1] = QUOTE;
    let i = 0;
    for (; i + 3 < length; i += 4) {
      const a = codeAt(text, i);
      const b = codeAt(text, i + 1);
      const c = codeAt(text, i + 2);
      const d = codeAt(text, i + 3);
      const word = a | (b << 8) | (c << 16) | (d << 24);
      if ((a | b | c | d) > 0x7f || specialBytes(word) !== 0) return this.quotedFrom(text, i, start + i);
      view.setInt32(start + i, word, true);
    }
    for (; i < length; i++) {
      const code = codeAt(text, i);
      if (code < SPACE || code > 0x7f || code === QUOTE || code === BACKSLASH) {
        return this.quotedFrom(text, i, start + i);
      }
      bytes[start + i] = code;
    }
    bytes[start + length] = QUOTE;
    return start + length + 1;
  }

  private longQuoted(text: string): number {
    return this.raw(JSON.stringify(text));
  }

  /** Writes the rest of a string that has more than plain ASCII. What needs a `\u` escape is left to the engine. */
  private quotedFrom(text: string, index: number, start: number): number {
    const { bytes } = this;
    let pos = start;
    for (let i = index, { length } = text; i < length; i++) {
      const code = codeAt(text, i);
      if (code < 0x80) {
        const letter = ESCAPE_LETTERS[code] ?? 0;
        if (letter !== 0) bytes[pos++] = BACKSLASH;
        else if (code < SPACE) return this.longQuoted(text);
        bytes[pos++] = letter || code;
      } else {
        const point = code < 0xd800 ? code : (text.codePointAt(i) ?? 0);
        if (point >= 0xd800 && point < 0xe000) return this.longQuoted(text);
        if (point > 0xffff) i++;
        pos = encodeCodePoint(point, bytes, pos);
      }
    }
    bytes[pos] = QUOTE;
    return pos + 1;
  }
}

function encodeCodePoint(code: number, buffer: Uint8Array, start: number): number {
  let pos = start;
  if (code < 0x800) buffer[pos++] = 0xc0 | (code >> 6);
  else {
    if (code < 0x10000) buffer[pos++] = 0xe0 | (code >> 12);
    else {
      buffer[pos++] = 0xf0 | (code >> 18);
      buffer[pos++] = 0x80 | ((code >> 12) & 0x3f);
    }
    buffer[pos++] = 0x80 | ((code >> 6) & 0x3f);
  }
  buffer[pos++] = 0x80 | (code & 0x3f);
  return pos;
}
