import type { Step } from "../../mask/index.js";
import { branch, type MaskTree, WHOLE } from "../../mask/index.js";
import {
  expectMessage,
  fieldOf,
  isEmpty,
  Location,
  type Parent,
  type RawMessage,
  read,
} from "../../message/index.js";
import type { MessageRules } from "../../schema/index.js";
import { unknownValues } from "./unknown-values.js";

/** What an omitted mask means (AIP-134): the patch's non-empty fields, down through singular messages. */
export function impliedMask(rules: MessageRules, at: Parent, patch: RawMessage): MaskTree {
  expectMessage(rules, at, patch);
  const children = new Map<Step, MaskTree>();
  for (const member of rules.members) {
    const field = fieldOf(patch, member);
    if (field === undefined || field.outputOnly) continue;
    const value = read(patch, field);
    if (isEmpty(field, value)) continue;
    const inner = field.shape === "single" && !field.message?.isLeaf ? field.message : undefined;
    children.set(field.desc, inner ? impliedMask(inner, new Location(at, field), value) : WHOLE);
  }
  // A closed enum's unknown value reads as empty, but the patch does set that field.
  for (const { field } of unknownValues(rules, patch)) children.set(field.desc, WHOLE);
  return branch(children);
}
