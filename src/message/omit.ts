// Removes fields at any depth without changing the message. Whatever loses nothing is returned as it is.

import type { FieldRules, MemberRules, MessageRules } from "../schema/index.js";
import { expectMessage, Location, type Parent } from "./location.js";
import {
  fieldOf,
  isEmpty,
  mapEntries,
  type RawMessage,
  type RawValue,
  read,
  shallowCopy,
  write,
} from "./raw.js";

/** What to remove. */
export interface Omission {
  /** The members of a message that are worth a look. */
  readonly search: (rules: MessageRules) => readonly MemberRules[];
  readonly drops: (field: FieldRules) => boolean;
  /** Has the last word on each message that the search enters: returns it, or a changed copy. */
  readonly finish?: (rules: MessageRules, message: RawMessage, at: Parent) => RawMessage;
}

/** What a client may not write: OUTPUT_ONLY fields, and unknown ones, which may be so in a newer schema. */
export const SERVER_FIELDS: Omission = {
  search: (rules) => rules.members,
  drops: (field) => field.outputOnly,
  finish: (rules, message) =>
    message.$unknown === undefined
      ? message
      : Object.assign(shallowCopy(rules, message), { $unknown: undefined }),
};

/** What a client may not read. */
export const INPUT_FIELDS: Omission = {
  search: (rules) => rules.leadingTo.inputOnly,
  drops: (field) => field.inputOnly,
};

/** `message` without the fields that `omission` drops. The result shares everything else with it. */
export function omit(rules: MessageRules, at: Parent, message: RawMessage, omission: Omission): RawMessage {
  expectMessage(rules, at, message);
  let result = message;
  for (const member of omission.search(rules)) {
    const field = fieldOf(message, member);
    if (field === undefined) continue;
    const drops = omission.drops(field);
    if (!drops && field.message === undefined) continue;
    const value = read(message, field);
    if (isEmpty(field, value)) continue;
    const kept = drops ? undefined : omitWithin(new Location(at, field), value, omission);
    if (kept === value) continue;
    if (result === message) result = shallowCopy(rules, message);
    write(result, field, kept);
  }
  return omission.finish?.(rules, result, at) ?? result;
}

/** The same for whatever stands at `at`: a field's value, or one element of it. */
export function omitWithin(at: Location, value: RawValue, omission: Omission): RawValue {
  const { shape, message } = at.field;
  if (message === undefined) return value;
  if (shape === "single" || at.subscript !== undefined) return omit(message, at, value, omission);
  let changed = false;
  const omitElement = (element: RawValue, subscript: number | string): RawValue => {
    const kept = omit(message, at.element(subscript), element, omission);
    changed ||= kept !== element;
    return kept;
  };
  const elements = shape === "list" ? value.map(omitElement) : mapEntries(value, omitElement);
  return changed ? elements : value;
}
