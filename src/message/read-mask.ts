import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { setEntry } from "../core/index.js";
import { EACH, type Mask, type MaskTree, maskedEntries, parseValidMask, WHOLE } from "../mask/index.js";
import type { MessageRules } from "../schema/index.js";
import { messageRules } from "../schema/index.js";
import { copyMessage } from "./copy.js";
import { expectMessage, Location, type Parent } from "./location.js";
import { getEntry, type RawMap, type RawMessage, type RawValue, read, shallowCopy, write } from "./raw.js";

/**
 * A copy of a message with only the fields that a read mask covers (AIP-157). No mask keeps every field, and
 * a mask with no paths keeps none. Throws INVALID_MASK for a path that does not fit the schema.
 */
export function applyReadMask<Desc extends DescMessage>(
  schema: Desc,
  message: MessageShape<Desc>,
  mask: Mask | undefined,
): MessageShape<Desc> {
  const rules = messageRules(schema);
  const tree = mask === undefined ? WHOLE : parseValidMask(schema, mask);
  return copyMessage(rules, undefined, project(rules, undefined, message, tree));
}

function project(rules: MessageRules, at: Parent, message: RawMessage, mask: MaskTree): RawMessage {
  expectMessage(rules, at, message);
  if (mask.children === undefined) return message;
  const draft = shallowCopy(rules, rules.empty);
  for (const [step, child] of mask.children) {
    const field = rules.fields.get(step);
    const value = field && read(message, field);
    if (field && value !== undefined)
      write(draft, field, projectValue(new Location(at, field), value, child));
  }
  return draft;
}

function projectValue(at: Location, value: RawValue, mask: MaskTree): RawValue {
  if (mask.children === undefined) return value;
  const { shape, message } = at.field;
  if (shape === "single" || at.subscript !== undefined) return message && project(message, at, value, mask);
  if (shape === "list") {
    const each = mask.children.get(EACH);
    return (
      each && value.map((element: RawValue, index: number) => projectValue(at.element(index), element, each))
    );
  }
  const entries: RawMap = {};
  for (const [key, child] of maskedEntries(value, mask)) {
    const entry = getEntry(value, key);
    if (entry !== undefined) setEntry(entries, key, projectValue(at.element(key), entry, child));
  }
  return entries;
}
