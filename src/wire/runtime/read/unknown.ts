// What a message has no field for.
import type { Message } from "@bufbuild/protobuf";
import { source } from "./input.js";
import { int32s } from "./lists.js";
import { bytes } from "./scalars.js";

const { enter, groupEnd, input, skip, varint } = source;

/**
 * Handles a tag that is no field of the message, and returns where to go on. The tag either closes the group that
 * is being read, or its value is kept in `$unknown`, if there is a message to keep it in.
 */
export function other(
  message: Message | undefined,
  tag: number,
  start: number,
  end: number,
  depth: number,
): number {
  if ((tag & 7) === 4 && tag >>> 3 !== 0 && end === groupEnd(tag >>> 3)) {
    input.pos = start;
    return end;
  }
  const stop = skip(tag, start, depth);
  if (message !== undefined) keep(message, tag, start, stop);
  return stop;
}

/** Keeps part of the input as an unknown field. It takes as much memory as a message, and counts as one. */
export function keep(message: Message, tag: number, start: number, end: number): void {
  enter(start, end, 0);
  message.$unknown ??= [];
  message.$unknown.push({ no: tag >>> 3, wireType: tag & 7, data: bytes(start, end) });
}

/** Reads a packed list of a closed enum. A number that the enum lacks is an unknown field with this `tag`. */
export function closedEnums<Value extends number>(
  start: number,
  end: number,
  isKnown: (value: number) => boolean,
  message: Message,
  tag: number,
): Value[] {
  const values = int32s<Value>(start, end);
  if (values.every(isKnown)) return values;
  for (let p = start; p < end; p = input.pos) if (!isKnown(varint(p))) keep(message, tag, p, input.pos);
  return values.filter(isKnown);
}
