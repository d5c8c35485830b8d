import { getTextEncoding } from "@bufbuild/protobuf/wire";
import { MAX_DEPTH } from "../../../core/index.js";
import { describe, MAX_TEXT_BYTES, WINDOW_SIZE } from "../../../wire/runtime/index.js";
import * as ascii from "../ascii.js";
import { Fault } from "../fault.js";
import type { Spelling } from "../names.js";
import { Stage } from "../stage.js";

const { BACKSLASH, COMMA, QUOTE, escapedBytes, firstMarked, specialBytes } = ascii;

/** Room that is free after every {@link Output.reserve}: enough for any number, and to close all that is open. */
const SLACK = 64 + 2 * MAX_DEPTH;
/** Up to this many characters are copied in JavaScript. The platform's calls cost more, and its loops less. */
const SHORT_TEXT = 48;
/** A longer string is quoted by the engine, which needs no room here. */
const LONG_TEXT = 1 << 17;
/** This many characters of a long string tell whether it is worth trying as ASCII. */
const SAMPLE = 64;
const NON_ASCII = /[\x80-\uffff]/;
const HALF_A_PAIR = /\p{Cs}/u;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes these, but for whole surrogate pairs.
const NEEDS_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/;

/** For each ASCII character with a short escape, such as `\n`, the letter of that. */
const ESCAPE_LETTERS = /*@__PURE__*/ Uint8Array.from({ length: 128 }, (_, code) => {
  const quoted = JSON.stringify(String.fromCharCode(code));
  return quoted.length === 4 ? quoted.charCodeAt(2) : 0;
});

/** Room for the 4 MiB that servers usually allow. Unused pages cost nothing. */
const stage = /*@__PURE__*/ new Stage(4 << 20);

/** JSON text on its way out, as UTF-8. Every value ends in a comma, and a closing bracket replaces the last. */
export class Output {
  /** The stage's memory from before this writer was made. */
  private readonly outer: Uint8Array<ArrayBuffer> = stage.bytes;
  pos = 0;
  protected isAscii = true;
  /** Whether the text will be made a string just as it is written. */
  protected makesString = false;
  /**
   * Strings that are long or not ASCII, and where each belongs. Decoding is slow unless all is ASCII, so a text
   * that will be a string gets these at the end, with no trip through UTF-8.
   */
  private spliced: { readonly at: number; readonly text: string }[] = [];

  get bytes(): Uint8Array<ArrayBuffer> {
    return stage.bytes;
  }

  get view(): DataView {
    return stage.view;
  }

  /** Moves to memory of its own, for a call that is made during another. */
  isolate(): void {
    stage.use(new Uint8Array(2 * SLACK));
  }

  /** Makes room for `count` bytes and for {@link SLACK}, and returns the position to write at. */
  reserve(count: number): number {
    if (this.pos + count > stage.bytes.length - SLACK) this.grow(count);
    return this.pos;
  }

  protected grow(count: number): void {
    if (this.pos > MAX_TEXT_BYTES) this.tooLarge();
    const bytes = new Uint8Array(Math.max(this.pos + count + SLACK, 2 * stage.bytes.length));
    bytes.set(stage.bytes.subarray(0, this.pos));
    stage.use(bytes);
  }

  /** Refuses the value that would be written next. */
  fail(problem: string): never {
    throw new Fault("INVALID_VALUE", problem, this.pos);
  }

  /** Refuses a value, and says what kind of thing it is. */
  expected(what: string, value: unknown): never {
    const isNumeric = typeof value === "number" || typeof value === "bigint";
    this.fail(`expected ${what}, got ${isNumeric ? `a ${typeof value} that does not fit` : describe(value)}`);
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
    return stage.ascii(start, end);
  }

  /** Gets ready for the next message. */
  release(): void {
    this.pos = 0;
    this.isAscii = true;
    if (this.spliced.length > 0) this.spliced = [];
    stage.use(this.outer);
  }

  /** Ends a value at `end`. */
  endAt(end: number): void {
    stage.bytes[end] = COMMA;
    this.pos = end + 1;
  }

  // The next few run for every field. They call nothing, since the engine inlines only so much into one function.

  /** Writes an opening bracket or brace. */
  open(opener: number): void {
    if (this.pos > stage.bytes.length - SLACK) this.grow(0);
    stage.bytes[this.pos++] = opener;
  }

  /** Writes a closing bracket or brace. */
  close(closer: number): void {
    const { pos } = this;
    const at = stage.bytes[pos - 1] === COMMA ? pos - 1 : pos;
    stage.view.setUint16(at, (closer << 8) | COMMA);
    this.pos = at + 2;
  }

  /** Writes the name of a field or of an enum's value, and the separator after it. */
  protected spelled(spelling: Spelling): this {
    const { pos } = this;
    const { length } = spelling;
    if (pos + length > stage.bytes.length - SLACK) this.grow(length);
    const { view } = stage;
    view.setFloat64(pos, spelling.head, true);
    view.setFloat64(pos + 8, spelling.second, true);
    for (let at = 16; at <= length; at += 8) view.setFloat64(pos + at, spelling.doubles[at >> 3] ?? 0, true);
    this.pos = pos + length + 1;
    return this;
  }

  /** Writes text that is JSON already, and returns where it ends. */
  raw(json: string): number {
    const pos = this.reserve(3 * json.length);
    const count = stage.text.utf8Write(json, pos, 3 * json.length);
    if (count !== json.length) this.isAscii = false;
    return pos + count;
  }

  /** Writes a string as `JSON.stringify` does. With a colon after it, it is a key. */
  string(text: unknown, separator: number = COMMA): void {
    if (typeof text !== "string") this.expected("a string", text);
    const { length } = text;
    if (length > SHORT_TEXT) {
      this.unusualString(text, separator, length > 4 * SAMPLE && NON_ASCII.test(text.slice(0, SAMPLE)));
      return;
    }
    const start = this.reserve(length) + 1;
    const { bytes, view } = stage;
    bytes[start - 1] = QUOTE;
    let all = 0;
    let marks = 0;
    if (length < 4) {
      for (let i = 0; i < length; i++) {
        const code = String.prototype.charCodeAt.call(text, i);
        all |= code;
        marks |= specialBytes(code) & 0x80;
        bytes[start + i] = code;
      }
    } else {
      for (let next = 0; next < length; next += 4) {
        // The last word overlaps the one before, which is cheaper than a second loop.
        const i = Math.min(next, length - 4);
        // Strings come in many internal forms, so looking the method up on each one would be slow.
        const a = String.prototype.charCodeAt.call(text, i);
        const b = String.prototype.charCodeAt.call(text, i + 1);
        const c = String.prototype.charCodeAt.call(text, i + 2);
        const d = String.prototype.charCodeAt.call(text, i + 3);
        const word = a | (b << 8) | (c << 16) | (d << 24);
        all |= a | b | c | d;
        marks |= specialBytes(word);
        view.setInt32(start + i, word, true);
      }
    }
    if (all > 0x7f || marks !== 0) this.unusualString(text, separator, all > 0x7f);
    else {
      view.setUint16(start + length, (QUOTE << 8) | separator);
      this.pos = start + length + 2;
    }
  }

  private unusualString(text: string, separator: number, isKnownNonAscii: boolean): void {
    // Keys stay in the bytes, where the path of a fault is looked up.
    const maySplice = this.makesString && separator === COMMA;
    const isForEngine = text.length > LONG_TEXT || (maySplice && isKnownNonAscii);
    const end = isForEngine ? this.quotedByEngine(text, maySplice) : this.quotedByPlatform(text, maySplice);
    this.bytes[end] = separator;
    this.pos = end + 1;
  }

  /** Has the platform encode a string a little further on, and copies it back a word at a time, with escapes. */
  private quotedByPlatform(text: string, maySplice: boolean): number {
    const { length } = text;
    let to = this.reserve(4 * length);
    let from = to + length + 8;
    const { bytes, view } = stage;
    const end = from + stage.text.utf8Write(text, from, 3 * length);
    if (end - from !== length) {
      if (maySplice || HALF_A_PAIR.test(text)) return this.quotedByEngine(text, maySplice);
      this.isAscii = false;
    }
    bytes[to++] = QUOTE;
    bytes[end] = QUOTE;
    for (;;) {
      const word = view.getInt32(from, true);
      view.setInt32(to, word, true);
      const marks = escapedBytes(word);
      if (marks === 0) {
        from += 4;
        to += 4;
        continue;
      }
      const plain = firstMarked(marks);
      if (from + plain === end) return to + plain + 1;
      const letter = ESCAPE_LETTERS[bytes[from + plain] ?? 0] ?? 0;
      if (letter === 0) return this.quotedByEngine(text, maySplice);
      bytes[to + plain] = BACKSLASH;
      bytes[to + plain + 1] = letter;
      from += plain + 1;
      to += plain + 2;
    }
  }

  private quotedByEngine(text: string, maySplice: boolean): number {
    const escaped = NEEDS_ESCAPES.test(text) ? JSON.stringify(text).slice(1, -1) : text;
    this.open(QUOTE);
    if (maySplice) this.spliced.push({ at: this.pos, text: escaped });
    const end = maySplice ? this.pos : this.raw(escaped);
    this.bytes[end] = QUOTE;
    return end + 1;
  }
}
