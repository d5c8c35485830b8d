// The elements of packed lists of the commonest types, with one check of the room left. Generated code writes the
// elements of other lists one by one.
import * as values from "../values.js";
import { refuse } from "./checks.js";
import { target } from "./output.js";

const { output, reserve, varint32, varint64 } = target;
const { isFloat } = values;

/** Writes `int32`, or with `zigzag` `sint32`. */
export function int32s(start: number, list: readonly unknown[], zigzag = false): number {
  let p = start;
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    if (typeof value !== "number" || (value | 0) !== value) refuse(p, "an int32", value);
    reserve(p, 0);
    if (zigzag) p = varint32(p, (value << 1) ^ (value >> 31));
    else p = value < 0 ? varint64(p, value, -1) : varint32(p, value);
  }
  return p;
}

export function sint32s(start: number, list: readonly unknown[]): number {
  return int32s(start, list, true);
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
