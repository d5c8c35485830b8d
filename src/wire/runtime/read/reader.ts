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

/** What generated code reads with. It is one constant object, so that the engine can inline its functions. */
export const reader = {
  ...lists,
  ...scalars,
  afterTag,
  closedEnums,
  enter,
  groupEnd,
  has: Object.hasOwn,
  input,
  keep,
  key,
  other,
  overrun,
  put: setEntry,
  skip,
  string,
  struct,
  tag,
};
