// Lists. The commonest packed types have a loop each, since the engine compiles a loop for the values it has seen.
import { Fault, malformed } from "../fault.js";
import { MAX_ARGUMENTS } from "../utf8.js";
import { source } from "./input.js";
import * as scalars from "./scalars.js";

const { input, varint, cutShort } = source;
const { sint32, int64 } = scalars;

/** V8 makes a hash table of an array that is created longer than the first, and ends the process soon after the second. */
const MAX_PRESIZED = 2 ** 25;
const MAX_PACKED = 100_000_000;

/** The list with one more item. Short lists are made anew, since `push` would set aside room for 17. */
export function add<Item>(list: Item[] | undefined, item: Item): Item[] {
  if (list === undefined || list.length === 0) return [item];
  switch (list.length) {
    case 1:
      return [list[0], item] as Item[];
    case 2:
      return [list[0], list[1], item] as Item[];
    case 3:
      return [list[0], list[1], list[2], item] as Item[];
    default:
      list.push(item);
      return list;
  }
}

/** The list with the packed items that end at `end`. It is seldom that a packed list comes in several parts. */
export function join<Item>(list: Item[] | undefined, items: Item[], end: number): Item[] {
  if (list === undefined || list.length === 0) return items;
  checkCount(list.length + items.length, end - 1);
  // Pushed one by one from this shared place, the numbers of every list would be boxed.
  for (let i = 0; i < items.length; i += MAX_ARGUMENTS) list.push(...items.slice(i, i + MAX_ARGUMENTS));
  return list;
}

function checkCount(count: number, offset: number): void {
  if (count > MAX_PACKED)
    throw new Fault("LIMIT_EXCEEDED", `a list has more than ${MAX_PACKED} elements`, offset);
}

/** Checks a packed list of values that are `width` bytes each, or varints if that is 0. Returns the length to create it with. */
function sizeOf(start: number, end: number, width: number): number {
  if (end > input.size) throw cutShort(start, end);
  const isWhole =
    width === 0 ? end === start || (input.bytes[end - 1] ?? 0) < 0x80 : (end - start) % width === 0;
  if (!isWhole) throw malformed("a packed list ends inside a value", end - 1);
  const count = width === 0 ? countVarints(start, end) : (end - start) / width;
  checkCount(count, start);
  return count > MAX_PRESIZED ? 0 : count;
}

/** Counts the bytes that end a varint, four at a time. */
function countVarints(start: number, end: number): number {
  const { view } = input;
  let count = 0;
  let i = start | 0;
  for (; i + 4 <= end; i += 4)
    count += Math.imul((~view.getInt32(i, true) >>> 7) & 0x01010101, 0x01010101) >>> 24;
  for (; i < end; i++) count += 1 - (view.getUint8(i) >> 7);
  return count;
}

/** Reads packed `int32`, or with `zigzag` packed `sint32`. */
export function int32s<Value extends number>(start: number, end: number, zigzag = false): Value[] {
  const list = new Array<number>(sizeOf(start, end, 0));
  const { bytes } = input;
  for (let p = start | 0, i = 0; p < end; i++) {
    let value = bytes[p++] ?? 0;
    if (value > 0x7f) {
      const second = bytes[p++] ?? 0;
      value = (value & 0x7f) | ((second & 0x7f) << 7);
      if (second > 0x7f) {
        const third = bytes[p++] ?? 0;
        value |= third << 14;
        if (third > 0x7f) {
          value = varint(p - 3);
          p = input.pos;
        }
      }
    }
    list[i] = zigzag === true ? sint32(value) : value;
  }
  return list as Value[];
}

export function sint32s(start: number, end: number): number[] {
  return int32s(start, end, true);
}

export function uint32s(start: number, end: number): number[] {
  const list = int32s(start, end);
  return list.some((value) => value < 0) ? list.map((value) => value >>> 0) : list;
}

export function int64s(start: number, end: number): bigint[] {
  const list = new Array<bigint>(sizeOf(start, end, 0));
  for (let p = start | 0, i = 0; p < end; p = input.pos) list[i++] = int64(varint(p), input.pos - p);
  return list;
}

export function floats(start: number, end: number): number[] {
  const list = new Array<number>(sizeOf(start, end, 4));
  const { view } = input;
  for (let p = start | 0, i = 0; p < end; p += 4) list[i++] = view.getFloat32(p, true);
  return list;
}

export function doubles(start: number, end: number): number[] {
  const list = new Array<number>(sizeOf(start, end, 8));
  const { view } = input;
  for (let p = start | 0, i = 0; p < end; p += 8) list[i++] = view.getFloat64(p, true);
  return list;
}

/** Reads packed varints of any other type. */
export function varints<Item>(start: number, end: number, read: (low: number, size: number) => Item): Item[] {
  const list = new Array<Item>(sizeOf(start, end, 0));
  for (let p = start | 0, i = 0; p < end; p = input.pos) list[i++] = read(varint(p), input.pos - p);
  return list;
}

/** Reads packed integers of `width` bytes each. */
export function fixeds<Item>(
  start: number,
  end: number,
  width: number,
  read: (start: number) => Item,
): Item[] {
  const list = new Array<Item>(sizeOf(start, end, width));
  for (let p = start | 0, i = 0; p < end; p += width) list[i++] = read(p);
  return list;
}
