import { below, EACH, type MaskTree, maskedEntries } from "../../mask/index.js";
import {
  expectMessage,
  fieldOf,
  getEntry,
  Location,
  type Parent,
  type RawMessage,
  type RawValue,
  read,
} from "../../message/index.js";
import { fieldsOf, type MessageRules, type SearchTarget } from "../../schema/index.js";

/** A message of the patch that the mask reaches, and its counterpart in the result. A missing one reads as empty. */
export interface MaskedMessage {
  readonly rules: MessageRules;
  readonly at: Parent;
  readonly patch: RawMessage;
  readonly result: RawMessage;
  readonly mask: MaskTree;
}

/**
 * Visits the messages of a patch that a mask reaches and that lead to `target`. This is for checks of what a patch
 * sends, which the edits do not show when it equals the stored value or is dropped. Returning true ends the walk.
 */
export function walkMasked(
  message: MaskedMessage,
  target: SearchTarget,
  visit: (message: MaskedMessage) => boolean,
): boolean {
  const { rules, at, patch, result, mask } = message;
  expectMessage(rules, at, patch);
  if (visit(message)) return true;
  for (const member of rules.leadingTo[target]) {
    const isPayload = member === rules.payload;
    for (const field of fieldsOf(isPayload ? (fieldOf(patch, member) ?? member) : member)) {
      const inner = field.message;
      const child = below(mask, field.desc);
      if (
        inner === undefined ||
        child === undefined ||
        field.outputOnly ||
        inner.leadingTo[target].length === 0
      )
        continue;
      const enter = (where: Location, sent: RawValue, kept: RawValue, part: MaskTree | undefined): boolean =>
        part !== undefined &&
        (sent !== undefined || part.children !== undefined) &&
        walkMasked(
          { rules: inner, at: where, patch: sent ?? inner.empty, result: kept ?? inner.empty, mask: part },
          target,
          visit,
        );
      const here = new Location(at, field);
      const sent = read(patch, field);
      const kept = isPayload && fieldOf(result, member) !== field ? undefined : read(result, field);
      const hasEnded =
        field.shape === "single"
          ? enter(here, sent, kept, child)
          : field.shape === "list"
            ? sent.some((element: RawValue, i: number) =>
                enter(here.element(i), element, kept[i], below(child, EACH)),
              )
            : maskedEntries(sent, child).some(([key, part]) =>
                enter(here.element(key), getEntry(sent, key), getEntry(kept, key), part),
              );
      if (hasEnded) return true;
    }
  }
  return false;
}
