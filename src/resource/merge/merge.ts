// Works out the edits that a patch and a mask make to a stored message.
import { below, type MaskTree } from "../../mask/index.js";
import {
  caseOf,
  equal,
  expectMessage,
  identical,
  isBlank,
  isEmpty,
  Location,
  omit,
  type Parent,
  type RawMessage,
  type RawValue,
  read,
  SERVER_FIELDS,
  shallowCopy,
  write,
} from "../../message/index.js";
import type { FieldRules, MessageRules, OneofRules } from "../../schema/index.js";
import { composite, type Edit, NO_EDITS, replacement, Weight } from "./edit.js";
import { mergeList } from "./merge-list.js";
import { mergeMap } from "./merge-map.js";

/** The edits to the fields of a message that survives. */
export function mergeFields(
  rules: MessageRules,
  at: Parent,
  stored: RawMessage,
  patch: RawMessage,
  mask: MaskTree,
): readonly Edit[] {
  expectMessage(rules, at, stored);
  expectMessage(rules, at, patch);
  let edits: Edit[] | undefined;
  if (mask.children === undefined) {
    for (const member of rules.members) {
      if (member.kind === "field" && member.isPlain && stored[member.localName] === patch[member.localName])
        continue;
      const field = member.kind === "field" ? member : memberInPlay(member, stored, patch, mask);
      if (field === undefined || (field.sticky && isEmpty(field, read(patch, field)))) continue;
      edits = append(edits, mergeField(at, field, stored, patch, mask));
    }
  } else {
    for (const [step, child] of mask.children) {
      const field = rules.fields.get(step);
      if (field === undefined || (field.oneof && field !== memberInPlay(field.oneof, stored, patch, mask)))
        continue;
      edits = append(edits, mergeField(at, field, stored, patch, child));
    }
  }
  return edits ?? NO_EDITS;
}

/** A draft of `stored` after the edits to its fields. */
export function withEdits(rules: MessageRules, stored: RawMessage, edits: readonly Edit[]): RawMessage {
  if (edits.length === 0) return stored;
  const draft = shallowCopy(rules, stored);
  for (const { at, after } of edits) {
    write(draft, at.field, after);
    // A value that a closed enum lacks is kept as an unknown field, and would win over this one on the wire.
    if (draft.$unknown !== undefined && at.field.desc.fieldKind === "enum") {
      draft.$unknown = draft.$unknown.filter(({ no }) => no !== at.field.desc.number);
    }
  }
  return draft;
}

/** The edit to a single value or one element. Either side may lack it. */
export function mergeValue(
  at: Location,
  stored: RawValue,
  patch: RawValue,
  mask: MaskTree,
): Edit | undefined {
  const rules = at.field.message;
  const isWhole = mask.children === undefined;
  if (patch === undefined && stored === undefined) return undefined;
  if (patch === undefined && isWhole) return replacement(at, stored, undefined);
  if (rules === undefined) {
    if (stored === undefined) return replacement(at, undefined, patch);
    if (identical(at, stored, patch)) return undefined;
    return replacement(at, stored, patch, equal(at, stored, patch) ? Weight.Cosmetic : Weight.Real);
  }
  if (stored === undefined && isWhole)
    return replacement(at, undefined, omit(rules, at, patch, SERVER_FIELDS));
  const edits = mergeFields(rules, at, stored ?? rules.empty, patch ?? rules.empty, mask);
  if (stored === undefined) return replacement(at, undefined, withEdits(rules, rules.empty, edits));
  return edits.length === 0 ? undefined : composite(at, stored, withEdits(rules, stored, edits), edits);
}

/** Adds to a list that is only made once there is something to put in it: most messages do not change. */
export function append(edits: Edit[] | undefined, edit: Edit | undefined): Edit[] | undefined {
  if (edit === undefined) return edits;
  if (edits === undefined) return [edit];
  edits.push(edit);
  return edits;
}

function mergeField(
  parent: Parent,
  field: FieldRules,
  stored: RawMessage,
  patch: RawMessage,
  mask: MaskTree,
): Edit | undefined {
  if (field.outputOnly) return undefined;
  const before = read(stored, field);
  const sent = read(patch, field);
  if ((before === undefined && sent === undefined) || (field.identifier && isBlank(field, sent)))
    return undefined;

  const at = new Location(parent, field);
  const edit =
    field.shape === "single"
      ? mergeValue(at, before, sent, mask)
      : field.shape === "list"
        ? mergeList(at, before, sent, mask)
        : mergeMap(at, before, sent, mask);
  if (edit === undefined || (field.immutable && edit.weight === Weight.Cosmetic)) return undefined;

  const oldCase = field.oneof && before === undefined ? caseOf(stored, field.oneof) : undefined;
  const displaces = oldCase && replacement(new Location(parent, oldCase), read(stored, oldCase), undefined);
  // Another writable case proves that the member is unset. An OUTPUT_ONLY one may be what the server made of it.
  if (field.inputOnly && isEmpty(field, before) && (oldCase === undefined || oldCase.outputOnly)) {
    return { ...replacement(at, before, edit.after, Weight.Unverifiable), displaces };
  }
  return displaces ? { ...edit, displaces } : edit;
}

/** The one member that an update can touch: the patch's if it may be written, else the stored one. */
function memberInPlay(
  oneof: OneofRules,
  stored: RawMessage,
  patch: RawMessage,
  mask: MaskTree,
): FieldRules | undefined {
  const sent = caseOf(patch, oneof);
  return sent !== undefined && !sent.outputOnly && below(mask, sent.desc) ? sent : caseOf(stored, oneof);
}
