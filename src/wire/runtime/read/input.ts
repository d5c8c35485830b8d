// The bytes that are being decoded, and the varints in them. Positions are passed as arguments, so that they stay
// in registers. The rest of the state is one constant object, whose fields the engine can fold into the code.
import { MAX_DEPTH } from "../../../core/index.js";
import * as bits from "../bits.js";
import { Fault, malformed, tooDeep } from "../fault.js";
import { NO_BYTES } from "../message.js";
import { textView } from "../platform.js";

const { halves, LOW, HIGH } = bits;
const DEEPEST = MAX_DEPTH;

/** What a byte past the end of the input reads as. It leads off every fast path, to the code that checks. */
const PAST_END = 0xff;

/** Input up to this size is copied to the stage, so that `input.bytes` stays the same array. */
const STAGE_SIZE = 512 * 1024;
/** Room after staged input for enough of {@link PAST_END} to stop the longest varint. */
const STAGE_MARGIN = 12;

/** A one-byte length cannot reach this far past the input, so an end beyond that can stand for an open group. */
const GROUP_BASE = 256;

const stage = new Uint8Array(STAGE_SIZE + STAGE_MARGIN);
const stageView = new DataView(stage.buffer);
const stageText = textView(stage);

/** The state of the call that is decoding. */
const input = {
  bytes: stage as Uint8Array,
  view: stageView as DataView,
  text: stageText,
  /** The length of the input, or -1 between calls. */
  size: -1,
  /** Where the last varint or group ended, for a function that has another value to return. */
  pos: 0,
  /** How many more messages the input may expand into. */
  messagesLeft: 0,
  /** Decoded input, from which ASCII strings are cut. */
  window: "",
  windowStart: 0,
  windowEnd: 0,
  /** The memory that short bytes values share. */
  block: NO_BYTES.buffer,
  blockView: new DataView(NO_BYTES.buffer),
  blockLeft: 0,
};

/** Starts on new input. Returns the state of a call that this one interrupts, say from a setter, for {@link unload}. */
export function load(bytes: Uint8Array, maxMessages: number): typeof input | undefined {
  const size = bytes.length;
  const outer = input.size < 0 ? undefined : { ...input };
  input.size = size;
  input.messagesLeft = maxMessages;
  input.windowEnd = 0;
  input.blockLeft = 0;
  if (size > STAGE_SIZE || outer !== undefined) {
    const source = size > 0 ? bytes : NO_BYTES;
    // A plain view, because the `slice` of a Node.js Buffer does not copy.
    input.bytes = new Uint8Array(source.buffer, source.byteOffset, size);
    input.view = new DataView(source.buffer, source.byteOffset, size);
    input.text = textView(input.bytes);
    return outer;
  }
  if (size > 0) stage.set(bytes);
  for (let i = 0; i < STAGE_MARGIN; i += 4) stageView.setInt32(size + i, -1);
  return undefined;
}

/** Lets go of the input. */
export function unload(outer: typeof input | undefined): void {
  if (input.size > STAGE_SIZE) Object.assign(input, { bytes: stage, view: stageView, text: stageText });
  input.size = -1;
  if (outer !== undefined) Object.assign(input, outer);
}

/** Where the last varint or group ended. */
function pos(): number {
  return input.pos;
}

/**
 * Starts a message, and returns the bytes to read it from. A value in it is checked against the end of the input
 * only. One that runs past the end of the message is caught when the message is left.
 */
function enter(start: number, end: number, depth: number): Uint8Array {
  if (--input.messagesLeft < 0 || depth > DEEPEST || end > input.size) checkEntry(start, end, depth);
  return input.bytes;
}

function checkEntry(start: number, end: number, depth: number): void {
  if (end > input.size && end < input.size + GROUP_BASE) throw cutShort(start, end);
  if (depth > DEEPEST) throw tooDeep(start - 1);
  if (input.messagesLeft >= 0) return;
  throw new Fault("LIMIT_EXCEEDED", "the input holds more messages than maxMessages allows", start - 1);
}

/** What stands for the end of a group, which is not known until its closing tag is read. */
function groupEnd(fieldNumber: number): number {
  return input.size + GROUP_BASE + fieldNumber;
}

/** Refuses a message whose last value did not stop at `end`. */
function overrun(end: number): never {
  throw malformed("a value runs past the end of what holds it", end - 1);
}

/** The fault for a value whose one-byte length reaches past the input. */
function cutShort(start: number, end: number): Fault {
  return tooLong(start - 1, end - start, input.size - start);
}

function tooLong(offset: number, length: number, left: number): Fault {
  return malformed(`the length is ${length}, but the input ends after ${left}`, offset);
}

/** Checks that `width` bytes can be read at `start`, and returns `start`. */
function fixed(start: number, width: number): number {
  if (start + width > input.size) throw malformed("the input ends too soon", start);
  return start;
}

/** Reads a varint into `halves`, and returns the low half. */
function varint(start: number): number {
  const { bytes } = input;
  let p = start;
  let low = 0;
  let high = 0;
  let byte = PAST_END;
  for (let shift = 0; shift < 35 && byte > 0x7f; shift += 7) {
    byte = bytes[p++] ?? PAST_END;
    low |= (byte & 0x7f) << shift;
  }
  if (p - start === 5) high = (byte & 0x7f) >> 4;
  for (let shift = 3; shift < 38 && byte > 0x7f; shift += 7) {
    byte = bytes[p++] ?? PAST_END;
    high |= (byte & 0x7f) << shift;
  }
  if (byte > 0x7f) {
    throw malformed(p > input.size ? "the input ends too soon" : "a varint is longer than 10 bytes", start);
  }
  input.pos = p;
  halves[LOW] = low;
  halves[HIGH] = high;
  return low;
}

/** Reads a varint whose first byte has more after it, and returns its low 32 bits. From five bytes on it fills `halves`. */
function longVarint(start: number): number {
  const { bytes } = input;
  const second = bytes[start + 1] ?? PAST_END;
  if (second > 0x7f) return varint(start);
  input.pos = start + 2;
  return ((bytes[start] ?? 0) & 0x7f) | (second << 7);
}

/** A tag or a length, unlike a value, may not lose bits. */
function checkHeader(kind: "tag" | "length", start: number): void {
  const size = input.pos - start;
  if (size > 5 || (size === 5 && halves[HIGH] !== 0))
    throw malformed(`a ${kind} is longer than 32 bits`, start);
}

/** Reads a tag of more than one byte. */
function tag(start: number): number {
  const value = longVarint(start);
  if (input.pos - start > 4) checkHeader("tag", start);
  return value >>> 0;
}

/** Reads the value or the length that follows a tag, where that is a varint of more than one byte. */
function afterTag(tag: number, start: number): number {
  if ((tag & 5) !== 0) return 0;
  const value = longVarint(start);
  if ((tag & 2) !== 0 && (input.pos - start > 4 || value > input.size - input.pos))
    checkLength(start, value >>> 0);
  return value;
}

function checkLength(start: number, length: number): void {
  checkHeader("length", start);
  if (length > input.size - input.pos) throw tooLong(start, length, input.size - input.pos);
}

/** Reads a tag of any size. */
function anyTag(start: number): number {
  const byte = input.bytes[start] ?? PAST_END;
  input.pos = start + 1;
  return byte > 0x7f ? tag(start) : byte;
}

/** Reads a length of any size, and returns where the value after it ends. */
function valueEnd(start: number): number {
  const length = varint(start) >>> 0;
  checkLength(start, length);
  return input.pos + length;
}

/** Returns where the value of a tag ends. `depth` is that of a message in its place. */
function skip(tag: number, start: number, depth: number): number {
  if (tag >>> 3 === 0) throw malformed("a tag has field number 0", start - 1);
  switch (tag & 7) {
    case 0:
      varint(start);
      return input.pos;
    case 1:
      return fixed(start, 8) + 8;
    case 2:
      return valueEnd(start);
    case 3: {
      if (depth > DEEPEST) throw tooDeep(start - 1);
      let inner = anyTag(start);
      while (inner !== tag + 1) inner = anyTag(skip(inner, input.pos, depth + 1));
      return input.pos;
    }
    case 4:
      throw malformed(`group ${tag >>> 3} ends but is not open`, start - 1);
    case 5:
      return fixed(start, 4) + 4;
    default:
      throw malformed(`wire type ${tag & 7} does not exist`, start - 1);
  }
}

// The engine folds a module's constants into the code, but neither its imports nor its exports. So these leave in one
// object, which other modules take apart.
export const source = {
  input,
  pos,
  enter,
  groupEnd,
  overrun,
  cutShort,
  fixed,
  varint,
  tag,
  afterTag,
  anyTag,
  valueEnd,
  skip,
};
