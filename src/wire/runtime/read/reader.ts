import { setEntry } from "../../../core/index.js";
import { source } from "./input.js";
import * as lists from "./lists.js";
import * as scalars from "./scalars.js";
import { struct } from "./struct.js";
import { key, string } from "./text.js";
import { closedEnums, keep, other } from "./unknown.js";

const { afterTag, enter, groupEnd, overrun, input, skip, tag } = source;

/** A generated function that decodes the message between two positions. A second occurrence is merged `into` the first. */
export type Read<Shape> = (start: number, end: number, depth: number, into?: Shape) => Shape;

/** An object to keep unknown fields in, until there is a message. */
function keeper<Shape>(): NonNullable<Shape> {
  return {} as NonNullable<Shape>;
}

/** The wrapper message to merge with, if a field already holds its bare value. */
function box<Wrapper>(value: unknown): Wrapper | undefined {
  return value === undefined ? undefined : ({ value } as Wrapper);
}

/** What generated code reads with. It is one constant object, so that the engine can inline its functions. */
export const reader = {
  ...lists,
  ...scalars,
  afterTag,
  box,
  closedEnums,
  enter,
  groupEnd,
  has: Object.hasOwn,
  input,
  keep,
  keeper,
  key,
  other,
  overrun,
  put: setEntry,
  skip,
  string,
  struct,
  tag,
};
