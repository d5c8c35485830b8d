import { isBytes } from "../message.js";
import { has, setNames } from "../properties.js";
import { boolKey } from "../values.js";
import * as checks from "./checks.js";
import * as lists from "./lists.js";
import { target } from "./output.js";
import * as scalars from "./scalars.js";
import { struct } from "./struct.js";
import { string } from "./text.js";

const { close, leave, open, raw, tag } = target;

const WIRE_TYPES = [0, 1, 2, 3, 5];
const MAX_FIELD_NUMBER = 2 ** 29 - 1;

/** A generated function that encodes a message at a position, with its tag and length, and returns where it ends. */
export type Write = (start: number, tag: number, message: unknown, depth: number) => number;

/** Writes the `$unknown` of a message. */
function unknown(start: number, fields: unknown): number {
  let p = start;
  for (const field of checks.list(p, 0, fields, false)) {
    const { no, wireType, data }: checks.Unchecked = field ?? {};
    const valid = Number.isInteger(no) && no > 0 && no <= MAX_FIELD_NUMBER && isBytes(data);
    if (!valid || !WIRE_TYPES.includes(wireType)) checks.refuseField(p, 0, "an unknown field", field);
    p = raw(tag(p, no * 8 + wireType), data);
  }
  return p;
}

/** What generated code writes with. It is one constant object, so that the engine can inline its functions. */
export const writer = {
  ...checks,
  ...lists,
  ...scalars,
  boolKey,
  close,
  has,
  leave,
  open,
  setNames,
  string,
  struct,
  tag,
  unknown,
};
