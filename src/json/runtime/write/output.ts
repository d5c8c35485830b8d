import { getTextEncoding } from "@bufbuild/protobuf/wire";
import {
  encodeCodePoint,
  MAX_TEXT_BYTES,
  type TextView,
  textView,
  WINDOW_SIZE,
} from "../../../wire/runtime/index.js";
import * as ascii from "../ascii.js";
import { Fault } from "../fault.js";

const { BACKSLASH, COMMA, QUOTE, SPACE, specialBytes } = ascii;

/** Room that is free after every {@link Output.reserve}: enough for any number and its punctuation. */
const SLACK = 48;
const INITIAL_BYTES = 1 << 14;
/** A larger buffer is not kept for the next call. */
const MAX_KEPT_BYTES = 1 << 22;
/** Longer strings are quoted and encoded by the engine, whose calls cost more and whose loops cost less. */
const SHORT_TEXT = 100;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes exactly these.
const NEEDS_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/u;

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
  private asText: TextView = textView(this.bytes);
  pos = 0;
  protected isAscii = true;
  /**
   * Strings that are long or not ASCII, and where each belongs. Decoding is slow unless all is ASCII, so a text
   * that will be a string gets these at the end, with no trip through UTF-8.
   */
  private spliced: { readonly at: number; readonly text: string }[] = [];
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
    this.asText = textView(this.bytes);
    this.limit = size - SLACK;
  }

  private tooLarge(): never {
    throw new Fault("LIMIT_EXCEEDED", `the text would have more than ${MAX_TEXT_BYTES} bytes`, 0);
  }

  /** The finished text as UTF-8. */
  toUtf8(): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(0, this.pos - 1);
  }

  /** The finished text as a string. */
  toText(): string {
    const end = this.pos - 1;
    if (end > MAX_TEXT_BYTES) this.tooLarge();
    if (this.spliced.length === 0) return this.textBetween(0, end);
    // In ASCII, positions in the bytes are positions in the text too.
    const whole = this.isAscii ? this.textBetween(0, end) : undefined;
    const between = (start: number, stop: number): string =>
      whole?.substring(start, stop) ?? this.textBetween(start, stop);
    let result = "";
    let from = 0;
    for (const { at, text } of this.spliced) {
      if (result.length + text.length + end - from > MAX_TEXT_BYTES) this.tooLarge();
      result += between(from, at) + text;
      from = at;
    }
    return result + between(from, end);
  }

  textBetween(start: number, end: number): string {
    if (!this.isAscii || end - start > WINDOW_SIZE)
      return getTextEncoding().decodeUtf8(this.bytes.subarray(start, end));
    const text = this.asText.latin1Slice(start, end);
    return text.length === end - start ? text : text.substring(0, end - start);
  }

  /** Gets ready for the next message. */
  release(): void {
    this.pos = 0;
    this.isAscii = true;
    if (this.spliced.length > 0) this.spliced = [];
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
    const count = this.asText.utf8Write(json, pos);
    if (count !== json.length) this.isAscii = false;
    return pos + count;
  }

  /** Writes a string as `JSON.stringify` does, and returns where it ends. See {@link spliced} for `maySplice`. */
  quoted(text: string, maySplice: boolean): number {
    const { length } = text;
    if (length > SHORT_TEXT) return this.quotedByEngine(text, maySplice);
    const start = this.reserve(3 * length) + 1;
    const { bytes, view } = this;
    bytes[start - 1] = QUOTE;
    if (length < 4) return this.quotedFrom(text, 0, start, maySplice);
    // The last word overlaps the one before, which is cheaper than a second loop.
    const last = length - 4;
    for (let next = 0; next < length; next += 4) {
      const i = Math.min(next, last);
      const a = codeAt(text, i);
      const b = codeAt(text, i + 1);
      const c = codeAt(text, i + 2);
      const d = codeAt(text, i + 3);
      const word = a | (b << 8) | (c << 16) | (d << 24);
      if ((a | b | c | d) > 0x7f || specialBytes(word) !== 0)
        return this.quotedFrom(text, i, start + i, maySplice);
      view.setInt32(start + i, word, true);
    }
    bytes[start + length] = QUOTE;
    return start + length + 1;
  }

  /** Writes the rest of a string one character at a time. What needs a `\u` escape is left to the engine. */
  private quotedFrom(text: string, index: number, start: number, maySplice: boolean): number {
    const { bytes } = this;
    let pos = start;
    for (let i = index, { length } = text; i < length; i++) {
      const code = codeAt(text, i);
      if (code < 0x80) {
        const letter = ESCAPE_LETTERS[code] ?? 0;
        if (letter !== 0) bytes[pos++] = BACKSLASH;
        else if (code < SPACE) return this.quotedByEngine(text, maySplice);
        bytes[pos++] = letter || code;
      } else {
        const point = code < 0xd800 ? code : (text.codePointAt(i) ?? 0);
        if (maySplice || (point >= 0xd800 && point < 0xe000)) return this.quotedByEngine(text, maySplice);
        if (point > 0xffff) i++;
        pos = encodeCodePoint(point, bytes, pos);
        this.isAscii = false;
      }
    }
    bytes[pos] = QUOTE;
    return pos + 1;
  }

  private quotedByEngine(text: string, maySplice: boolean): number {
    const escaped = NEEDS_ESCAPES.test(text) ? JSON.stringify(text).slice(1, -1) : text;
    this.endAt(this.reserve(), QUOTE);
    if (maySplice) this.spliced.push({ at: this.pos, text: escaped });
    const end = maySplice ? this.pos : this.raw(escaped);
    this.bytes[end] = QUOTE;
    return end + 1;
  }
}
