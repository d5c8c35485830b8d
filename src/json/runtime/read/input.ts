import {
  decodeLeniently,
  keySlot,
  MAX_KEY_BYTES,
  recentKeys,
  WINDOW_SIZE,
} from "../../../wire/runtime/index.js";
import * as ascii from "../ascii.js";
import { Fault } from "../fault.js";
import { Stage } from "../stage.js";

const { BACKSLASH, FOUR_SPACES, firstMarked, NEWLINE, QUOTE, RETURN, SPACE, TAB, specialBytes } = ascii;

/** Room after the input, for a zero that ends every scan and for reads of 8 bytes at a time. */
const PADDING = 16;
const HALF_A_PAIR = /\p{Cs}/u;

/** Room for the 4 MiB that servers usually allow, at three bytes for each character. Unused pages cost nothing. */
const stage = /*@__PURE__*/ new Stage(12 << 20);

const SHORT_TEXT = 256;
const unescaped = /*@__PURE__*/ new Stage(SHORT_TEXT + PADDING);
/** For each byte that makes a simple escape after a backslash, the byte that this stands for. */
const ESCAPED = /*@__PURE__*/ Uint8Array.from({ length: 256 }, (_, byte) =>
  '"\\/\b\f\n\r\t'.charCodeAt('"\\/bfnrt'.indexOf(String.fromCharCode(byte))),
);

/**
 * JSON text, held twice: as UTF-8, which can be scanned a word at a time, and as a string, which is the
 * cheapest source of other strings.
 */
export class Input {
  /** The stage's memory from before this reader was made. */
  private readonly outer: Uint8Array<ArrayBuffer> = stage.bytes;
  /** The next byte to read. */
  pos = 0;
  protected end = 0;
  /** How many more bytes than characters lie before `pos`. */
  protected surplus = 0;
  text = "";
  /** A copy of a stretch of the text. A substring keeps its source alive, so strings are cut from this. */
  private window = "";
  private windowStart = 0;
  private windowEnd = 0;

  get bytes(): Uint8Array {
    return stage.bytes;
  }

  get view(): DataView {
    return stage.view;
  }

  /** Starts on a text. `utf8` is its encoding, where the caller has that. */
  load(text: string, utf8: Uint8Array | undefined, isNested: boolean): void {
    const room = (utf8?.length ?? 3 * text.length) + PADDING;
    if (isNested || room > stage.bytes.length) stage.use(new Uint8Array(room));
    // An array whose buffer was transferred is empty, and cannot be copied.
    if (utf8?.length) this.bytes.set(utf8);
    this.end = utf8?.length ?? stage.text.utf8Write(text, 0, 3 * text.length);
    this.bytes[this.end] = 0;
    this.text = text;
    const hasByteOrderMark = this.view.getInt32(0) >>> 8 === 0xefbbbf;
    this.moveTo(hasByteOrderMark ? 3 : 0, hasByteOrderMark ? 2 : 0);
    this.peek();
  }

  /** Lets go of the text. */
  release(): void {
    this.text = "";
    this.window = "";
    stage.use(this.outer);
  }

  protected moveTo(pos: number, surplus: number): void {
    this.pos = pos;
    this.surplus = surplus;
    this.windowEnd = -1;
  }

  /** How many characters lie before a byte. This is for errors, and takes time. */
  charactersBefore(offset: number): number {
    return decodeLeniently(this.bytes.subarray(0, offset)).length;
  }

  /** Refuses the text at `offset`. */
  fail(problem: string, offset = this.pos): never {
    throw new Fault("MALFORMED_TEXT", problem, offset);
  }

  /** Refuses what is at `pos`, and says what kind of thing that is. */
  expected(what: string): never {
    this.fail(
      `expected ${what}, got ${this.pos >= this.end ? "the end of the text" : kindAt(this.view, this.pos)}`,
    );
  }

  /** Skips white space, and returns the byte after it. */
  peek(): number {
    const byte = this.bytes[this.pos] ?? 0;
    return byte > SPACE ? byte : this.skipSpace();
  }

  private skipSpace(): number {
    const { bytes, view } = stage;
    for (let { pos } = this; ; ) {
      const byte = bytes[pos] ?? 0;
      if (byte !== SPACE && byte !== NEWLINE && byte !== RETURN && byte !== TAB) {
        this.pos = pos;
        return byte;
      }
      // Indentation is passed a word at a time.
      let others = view.getInt32(++pos, true) ^ FOUR_SPACES;
      for (; others === 0; others = view.getInt32(pos, true) ^ FOUR_SPACES) pos += 4;
      pos += firstMarked(others);
    }
  }

  /** The first byte from `start` on that is a quote, a backslash, a control character or not ASCII. */
  plainEnd(start: number): number {
    const { view } = this;
    for (let pos = start; ; pos += 4) {
      const marks = specialBytes(view.getInt32(pos, true));
      if (marks !== 0) return pos + firstMarked(marks);
    }
  }

  /** Reads a string. */
  string(): string {
    const { bytes, pos } = this;
    if (bytes[pos] !== QUOTE) this.expected("a string");
    const end = this.plainEnd(pos + 1);
    if (bytes[end] !== QUOTE) return this.unusualString(end);
    this.pos = end + 1;
    return this.cut(pos + 1 - this.surplus, end - this.surplus);
  }

  /** Reads a string that will be the name of a property. */
  protected propertyName(): string {
    const start = this.pos + 1;
    const end = this.plainEnd(start);
    if (end - start > MAX_KEY_BYTES || this.bytes[end] !== QUOTE) return this.string();
    const slot = keySlot(this.view, start, end - start);
    this.pos = end + 1;
    recentKeys[slot] ??= this.token(start, end);
    return recentKeys[slot];
  }

  /** Passes a string that nobody will see, and that may therefore hold half a surrogate pair. */
  protected skipString(): void {
    const end = this.plainEnd(this.pos + 1);
    if (this.bytes[end] === QUOTE) this.pos = end + 1;
    else this.specialString(end, false);
  }

  private unusualString(from: number): string {
    return (
      (this.bytes[from] === BACKSLASH ? this.escapedAscii() : undefined) ?? this.specialString(from, true)
    );
  }

  /** Reads a short string of ASCII with simple escapes, which is quicker here than in the engine. Else it reads nothing. */
  private escapedAscii(): string | undefined {
    const { bytes, view } = stage;
    for (let from = this.pos + 1, to = 0; to < SHORT_TEXT; ) {
      const word = view.getInt32(from, true);
      const marks = specialBytes(word);
      unescaped.view.setInt32(to, word, true);
      const plain = marks === 0 ? 4 : firstMarked(marks);
      from += plain;
      to += plain;
      if (marks === 0) continue;
      if (bytes[from] === QUOTE) {
        this.pos = from + 1;
        return unescaped.ascii(0, to);
      }
      const meaning = bytes[from] === BACKSLASH ? (ESCAPED[bytes[from + 1] ?? 0] ?? 0) : 0;
      if (meaning === 0) break;
      unescaped.bytes[to++] = meaning;
      from += 2;
    }
    return undefined;
  }

  /** Reads a string that has an escape or more than ASCII, first at `from`. */
  private specialString(from: number, mustEncode: boolean): string {
    const { bytes, view, pos: start } = this;
    const first = start - this.surplus;
    let { surplus } = this;
    let hasEscapes = false;
    let mayHaveHalf = false;
    let pos = from;
    for (let byte = bytes[pos] ?? 0; byte !== QUOTE; byte = bytes[pos] ?? 0) {
      if (byte >= 0x80) {
        // Half a pair was encoded as U+FFFD, which starts with this byte.
        if (byte === 0xef) mayHaveHalf = true;
        pos += byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
        surplus += byte < 0xe0 ? 1 : 2;
        // Scripts with three bytes for each character go four characters at a time.
        for (; startsFourTriples(view, pos); pos += 12) surplus += 8;
      } else if (byte === BACKSLASH) {
        const escaped = bytes[++pos] ?? 0;
        hasEscapes = true;
        if (escaped === 0x75) mayHaveHalf = true;
        else if (escaped === QUOTE || escaped === BACKSLASH) pos++;
      } else if (byte >= SPACE) pos = this.plainEnd(pos);
      else if (pos >= this.end) this.fail("a string has no closing quote", start);
      else this.fail("a line break or control character in a string must be escaped", pos);
    }
    const last = pos - surplus;
    const text = hasEscapes ? this.unescape(first, last + 1) : this.cut(first + 1, last);
    if (mayHaveHalf && mustEncode && HALF_A_PAIR.test(text)) {
      this.fail("a string holds half a surrogate pair, which UTF-8 cannot encode");
    }
    this.pos = pos + 1;
    this.surplus = surplus;
    return text;
  }

  private unescape(start: number, end: number): string {
    try {
      return JSON.parse(this.text.substring(start, end));
    } catch {
      this.fail("a string has an escape that JSON lacks");
    }
  }

  /** The ASCII between two bytes of the token that was read last. */
  protected token(start: number, end: number): string {
    return this.cut(start - this.surplus, end - this.surplus);
  }

  /** The text between two characters, which must not come before the ones that were cut last. */
  private cut(start: number, end: number): string {
    if (end > this.windowEnd) this.moveWindow(start, end);
    // Strings come in many internal forms, so looking the method up on each one would be slow.
    return String.prototype.substring.call(this.window, start - this.windowStart, end - this.windowStart);
  }

  private moveWindow(start: number, end: number): void {
    const { text } = this;
    if (this.end === text.length && this.end <= WINDOW_SIZE) {
      // A short text in ASCII is quickest to copy from its bytes.
      this.windowStart = 0;
      this.windowEnd = this.end;
      this.window = stage.text.latin1Slice(0, this.end);
    } else {
      // Cutting from a concatenation makes the engine copy its parts.
      this.windowStart = start - 1;
      this.windowEnd = Math.max(end, start + WINDOW_SIZE);
      this.window = ` ${text.substring(start, this.windowEnd)}`;
    }
  }
}

/** Whether the next four characters take three bytes each, and none of them may be U+FFFD. */
function startsFourTriples(view: DataView, pos: number): boolean {
  const leads =
    view.getUint8(pos) |
    (view.getUint8(pos + 3) << 8) |
    (view.getUint8(pos + 6) << 16) |
    (view.getUint8(pos + 9) << 24);
  return (
    ((leads ^ 0xe0e0e0e0) & 0xf0f0f0f0) === 0 && (((leads & 0x0f0f0f0f) + 0x01010101) & 0x10101010) === 0
  );
}

/** Names the token at `pos` without showing it. */
function kindAt(view: DataView, pos: number): string {
  const start = String.fromCharCode(...new Uint8Array(view.buffer, pos, 5));
  if (/^(?:true|false)/.test(start)) return "a boolean";
  if (/^-?\d/.test(start)) return "a number";
  if (/^\/[/*]|^#/.test(start)) return "a comment, which JSON does not allow";
  if (/^[,:\]}]/.test(start)) return `"${start[0]}"`;
  if (start.startsWith("null")) return "null";
  return (
    { '"': "a string", "{": "an object", "[": "a list" }[start.charAt(0)] ?? "something that is not JSON"
  );
}
