// The elements of packed lists of the commonest types, with one check of the room left. Generated code writes the
// elements of other lists one by one.
import * as values from "../values.js";
import { refuse } from "./checks.js";
import { target } from "./output.js";
import * as scalars from "./scalars.js";

const { output, reserve, varint28, varint32, varint64 } = target;
const { int64 } = scalars;
const { isFloat } = values;

// `| 0` lets the engine keep a position or a value in a register as a plain integer.

export function int32s(start: number, list: readonly unknown[]): number {
  let p = start | 0;
  for (let i = 0; i < list.length; i++) {
    const value = int32At(p, list[i]);
    p = (value >>> 28 === 0 ? varint28(p, value) : varint64(p, value, value >> 31)) | 0;
  }
  return p;
}

export function sint32s(start: number, list: readonly unknown[]): number {
  let p = start | 0;
  for (let i = 0; i < list.length; i++) {
    const value = int32At(p, list[i]);
    p = varint32(p, (value << 1) ^ (value >> 31)) | 0;
  }
  return p;
}

/** Checks a value, and makes room for it. */
const int32At = (p: number, value: unknown): number => {
  if (typeof value !== "number" || (value | 0) !== value) refuse(p, "an int32", value);
  reserve(p, 0);
  return value | 0;
};

export function int64s(start: number, list: readonly unknown[]): number {
  let p = start | 0;
  for (let i = 0; i < list.length; i++) p = int64(p, 0, list[i]) | 0;
  return p;
}

export function floats(start: number, list: readonly unknown[]): number {
  const { length } = list;
  reserve(start, 4 * length);
  const { view } = output;
  for (let i = 0; i < length; i++) {
    const value = list[i];
    if (!isFloat(value)) refuse(start, "a float", value);
    view.setFloat32(start + 4 * i, value, true);
  }
  return start + 4 * length;
}

export function doubles(start: number, list: readonly unknown[]): number {
  const { length } = list;
  reserve(start, 8 * length);
  const { view } = output;
  for (let i = 0; i < length; i++) {
    const value = list[i];
    if (typeof value !== "number") refuse(start, "a double", value);
    view.setFloat64(start + 8 * i, value, true);
  }
  return start + 8 * length;
}
