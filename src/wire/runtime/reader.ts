import type { Message } from "@bufbuild/protobuf";
import { MAX_DEPTH, setEntry } from "../../core/index.js";
import { Fault, malformed, tooDeep } from "./fault.js";
import { Input } from "./input.js";

/**
 * The cursor that generated code reads with. It is not for other use.
 *
 * Each read is checked against the end of the input only. One that runs over the end of its own message is
 * caught when that message is left. An `end` beyond the input stands for a group: the excess is its field number.
 */
export class Reader extends Input {
  private depth = 1;
  private left = Number.POSITIVE_INFINITY;

  override load(bytes: Uint8Array): void {
    super.load(bytes);
    this.depth = 1;
    this.left = Number.POSITIVE_INFINITY;
  }

  limit(maxMessages = Number.POSITIVE_INFINITY): void {
    this.left = maxMessages - 1;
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
    if (--this.depth > 0 && --this.left < 0)
      throw new Fault(
        "LIMIT_EXCEEDED",
        "the input holds more messages than maxMessages allows",
        this.pos - 1,
      );
    if (this.pos !== end) this.overrun(end);
  }

  /** Whether a map entry or a packed list has more to read. */
  before(end: number): boolean {
    if (this.pos > end) this.overrun(end);
    return this.pos < end;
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

  /** Whether a field was read already, where `Object.prototype` has a property of its name. */
  has(message: Message, name: string): boolean {
    return Object.hasOwn(message, name);
  }

  /** The list with one more item. Short lists are made anew, since `push` would set aside room for 17. */
  add<Item>(list: Item[], item: Item): Item[] {
    switch (list.length) {
      case 0:
        return [item];
      case 1:
        return [list[0], item] as Item[];
      case 2:
        return [list[0], list[1], item] as Item[];
      default:
        list.push(item);
        return list;
    }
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

  /** Keeps a string as an unknown field, if it is valid UTF-8. */
  keepText(message: Message, tag: number): void {
    const start = this.pos;
    this.string();
    this.keep(message, tag, start);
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

  private overrun(end: number): never {
    throw malformed("a value runs past the end of what holds it", end - 1);
  }
}
