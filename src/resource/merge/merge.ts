// Works out the edits that a patch and a mask make to a stored message.
import { below, EACH, type MaskTree, maskedEntries, WHOLE } from "../../mask/index.js";
import {
  caseOf,
  equal,
  equalLists,
  expectMessage,
  fieldOf,
  getEntry,
  identical,
  isBlank,
  isEmpty,
  Location,
  omit,
  overlayStruct,
  type Parent,
  type RawList,
  type RawMap,
  type RawMessage,
  type RawValue,
  read,
  SERVER_FIELDS,
} from "../../message/index.js";
import type { FieldRules, MessageRules, OneofRules } from "../../schema/index.js";
import {
  addsOrRemoves,
  composite,
  type Edit,
  NEW_ELEMENT,
  NO_EDITS,
  replacement,
  Significance,
  withEdits,
  withElements,
  withEntries,
} from "./edit.js";
import { keyOf, looksAlike, pairElements } from "./pair.js";
import { discardUnknownValues } from "./unknown-values.js";

/**
 * Keyless elements usually stay in place, so we merge them by position first and check afterwards. A wrong guess
 * repeats the work for every list below it, so deeper than this we pair first.
 */
const MAX_GUESSING_DEPTH = 6;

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
  const edits =
    mask.children === undefined
      ? mergeEveryField(rules, at, stored, patch)
      : mergeMaskedFields(rules, at, stored, patch, mask);
  const isUntouched = edits === undefined && mask.children === undefined;
  if (isUntouched || stored.$unknown === undefined) return edits ?? NO_EDITS;
  return discardUnknownValues(rules, at, { stored, patch, mask }, edits ?? NO_EDITS);
}

/** Loading properties by name takes most of an update's time, so this loop loads each just once. */
function mergeEveryField(
  rules: MessageRules,
  at: Parent,
  stored: RawMessage,
  patch: RawMessage,
): Edit[] | undefined {
  let edits: Edit[] | undefined;
  for (const member of rules.writableMembers) {
    const before = stored[member.localName];
    const sent = patch[member.localName];
    if (member.kind === "field" && member.isProperty) {
      if (before === sent && (member.isPlain || sent === undefined)) continue;
      edits = append(
        edits,
        mergeField(at, member, stored, before ?? member.zero, sent ?? member.zero, WHOLE),
      );
    } else if (member.kind === "oneof" && before?.case === sent?.case) {
      const field = sent?.case === undefined ? undefined : member.cases.get(sent.case);
      if (field) edits = append(edits, mergeField(at, field, stored, before.value, sent.value, WHOLE));
    } else {
      const field =
        member.kind === "field" ? fieldOf(stored, member) : memberInPlay(member, stored, patch, WHOLE);
      if (field)
        edits = append(edits, mergeField(at, field, stored, read(stored, field), read(patch, field), WHOLE));
    }
  }
  return edits;
}

function mergeMaskedFields(
  rules: MessageRules,
  at: Parent,
  stored: RawMessage,
  patch: RawMessage,
  mask: MaskTree,
): Edit[] | undefined {
  let edits: Edit[] | undefined;
  for (const [step, child] of mask.children ?? []) {
    const field = rules.fields.get(step);
    if (field === undefined || (field.oneof && field !== memberInPlay(field.oneof, stored, patch, mask)))
      continue;
    edits = append(edits, mergeField(at, field, stored, read(stored, field), read(patch, field), child));
  }
  return edits;
}

/** The member of a oneof that an update can touch: the patch's case if it is masked and writable, else stored's. */
function memberInPlay(
  oneof: OneofRules,
  stored: RawMessage,
  patch: RawMessage,
  mask: MaskTree,
): FieldRules | undefined {
  const sent = caseOf(patch, oneof);
  return sent !== undefined && !sent.outputOnly && below(mask, sent.desc) ? sent : caseOf(stored, oneof);
}

function mergeField(
  parent: Parent,
  field: FieldRules,
  stored: RawMessage,
  before: RawValue,
  sent: RawValue,
  mask: MaskTree,
): Edit | undefined {
  if (field.outputOnly || (before === undefined && sent === undefined)) return undefined;
  if (field.shape === "list" && before.length === 0 && sent.length === 0) return undefined;
  if (field.sticky && !mask.isNamed && isEmpty(field, sent)) return undefined;
  if (field.identifier && isBlank(field, sent)) return undefined;

  const at = new Location(parent, field);
  const edit =
    field.shape === "single"
      ? mergeValue(at, before, sent, mask)
      : field.shape === "list"
        ? mergeList(at, before, sent, mask)
        : mergeMap(at, before, sent, mask);
  if (edit === undefined || (field.immutable && edit.significance === Significance.Equivalent))
    return undefined;

  const oldCase = field.oneof && before === undefined ? caseOf(stored, field.oneof) : undefined;
  const displaces = oldCase && replacement(new Location(parent, oldCase), read(stored, oldCase), undefined);
  // An empty INPUT_ONLY field may be set on the server, unless another writable member of its oneof is. An OUTPUT_ONLY
  // member proves nothing, because the server may have derived it from the secret.
  if (field.inputOnly && isEmpty(field, before) && (oldCase === undefined || oldCase.outputOnly)) {
    return { ...replacement(at, before, edit.after, Significance.Unverifiable), displaces };
  }
  return displaces ? { ...edit, displaces } : edit;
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
  if (rules === undefined)
    return mergeScalar(at, stored, isWhole ? patch : overlayStruct(stored, patch, mask));
  if (patch === undefined && stored === undefined) return undefined;
  if (patch === undefined && isWhole) return replacement(at, stored, undefined);
  if (stored === undefined && isWhole)
    return replacement(at, undefined, omit(rules, at, patch, SERVER_FIELDS));
  if (rules.payload !== undefined) return mergeAny(rules, rules.payload, at, stored, patch);
  return mergeMessage(rules, at, stored, patch, mask);
}

function mergeScalar(at: Location, stored: RawValue, patch: RawValue): Edit | undefined {
  if (stored === undefined || patch === undefined)
    return stored === patch ? undefined : replacement(at, stored, patch);
  if (identical(at, stored, patch)) return undefined;
  return replacement(
    at,
    stored,
    patch,
    equal(at, stored, patch) ? Significance.Equivalent : Significance.Real,
  );
}

function mergeMessage(
  rules: MessageRules,
  at: Location,
  stored: RawMessage | undefined,
  patch: RawMessage | undefined,
  mask: MaskTree,
): Edit | undefined {
  const edits = mergeFields(rules, at, stored ?? rules.empty, patch ?? rules.empty, mask);
  if (stored === undefined) return replacement(at, undefined, withEdits(rules, rules.empty, edits));
  return edits.length === 0 ? undefined : composite(at, stored, withEdits(rules, stored, edits), edits);
}

/** A payload survives only if both sides hold the same known type. */
function mergeAny(
  rules: MessageRules,
  bytes: FieldRules,
  at: Location,
  stored: RawMessage,
  patch: RawMessage,
): Edit | undefined {
  expectMessage(rules, at, stored);
  expectMessage(rules, at, patch);
  const isSame =
    stored.typeUrl === patch.typeUrl &&
    identical(new Location(at, bytes), read(stored, bytes), read(patch, bytes));
  if (isSame) return undefined;
  if (fieldOf(stored, bytes) === fieldOf(patch, bytes)) return mergeMessage(rules, at, stored, patch, WHOLE);
  return replacement(at, stored, omit(rules, at, patch, SERVER_FIELDS));
}

/** The edit to a map. A value survives when both sides have its key. */
function mergeMap(at: Location, stored: RawMap, patch: RawMap, mask: MaskTree): Edit | undefined {
  let edits: Edit[] | undefined;
  if (mask.children === undefined) {
    edits = mergeEveryEntry(at, stored, patch);
  } else {
    for (const [key, child] of maskedEntries(stored, mask)) {
      edits = append(edits, mergeValue(at.element(key), getEntry(stored, key), getEntry(patch, key), child));
    }
  }
  return edits && composite(at, stored, withEntries(stored, edits), edits);
}

function mergeEveryEntry(at: Location, stored: RawMap, patch: RawMap): Edit[] | undefined {
  const isPrimitive = at.field.type === "primitive";
  const storedKeys = Object.keys(stored);
  let edits: Edit[] | undefined;
  let index = 0;
  let kept = 0;
  for (const key of Object.keys(patch)) {
    // Both maps usually have their keys in the same order, which saves asking whether stored has the key.
    const before = storedKeys[index++] === key ? stored[key] : getEntry(stored, key);
    const sent = patch[key];
    if (before !== undefined) kept++;
    if (!isPrimitive || before !== sent)
      edits = append(edits, mergeValue(at.element(key), before, sent, WHOLE));
  }
  if (kept === storedKeys.length) return edits;
  for (const key of storedKeys) {
    if (!Object.hasOwn(patch, key))
      edits = append(edits, replacement(at.element(key), stored[key], undefined));
  }
  return edits;
}

function mergeList(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  const rules = at.field.message;
  const each = mask.children?.get(EACH);
  if (each === undefined && rules === undefined) return mergeScalars(at, stored, patch);
  const edit =
    rules === undefined || each
      ? mergeByPosition(at, stored, patch, each ?? WHOLE)
      : mergeByIdentity(rules, at, stored, patch);
  const cancelsOut =
    edit?.significance === Significance.Real && mayCancelOut(edit) && equalLists(at, stored, edit.after);
  return cancelsOut ? { ...edit, significance: Significance.Equivalent } : edit;
}

/** Whether real edits to elements could add up to an equal list, as when two elements of a multiset swap values. */
function mayCancelOut({ at, parts }: Edit): boolean {
  if (at.isWithin("immutable")) return true;
  if (!at.field.listKey?.outputOnly) return at.field.unordered;
  // Equality ignores an OUTPUT_ONLY key, so replacing an element may leave the list equal. Editing one never does.
  return parts.every(({ significance }) => significance === Significance.Equivalent);
}

function mergeScalars(at: Location, stored: RawList, patch: RawList): Edit | undefined {
  if (stored.length === patch.length && stored.every((element, i) => identical(at, element, patch[i])))
    return undefined;
  return replacement(
    at,
    stored,
    patch,
    equalLists(at, stored, patch) ? Significance.Equivalent : Significance.Real,
  );
}

function mergeByPosition(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  const edits = stored.flatMap((element, i) => mergeValue(at.element(i), element, patch[i], mask) ?? []);
  return edits.length === 0 ? undefined : composite(at, stored, withElements(stored.slice(), edits), edits);
}

function mergeByIdentity(
  rules: MessageRules,
  at: Location,
  stored: RawList,
  patch: RawList,
): Edit | undefined {
  // Most updates leave elements where they are, and those need no index to be paired.
  let edits: Edit[] | undefined;
  let start = 0;
  // Whether the elements at `start` have no key, and differ in more than sticky and OUTPUT_ONLY fields.
  let looksDiffer = false;
  for (const shared = Math.min(stored.length, patch.length); start < shared; start++) {
    const element = at.element(start);
    const key = keyOf(element, patch[start]);
    if (key !== keyOf(element, stored[start]) || (key === undefined && at.depth > MAX_GUESSING_DEPTH)) break;
    const edit = mergeValue(element, stored[start], patch[start], WHOLE);
    if (edit !== undefined && key === undefined) {
      looksDiffer = changesLooks(edit) || !looksAlike(element, stored[start], patch[start]);
      if (looksDiffer) break;
    }
    edits = append(edits, edit);
  }
  if (start === stored.length && start === patch.length) {
    return edits && composite(at, stored, withElements(stored.slice(), edits), edits);
  }

  const elements = pairElements(at, stored, patch, start, looksDiffer);
  const after = stored.slice(0, start);
  let moved = false;
  for (let index = start; index < patch.length; index++) {
    const source = elements.sources[index] ?? NEW_ELEMENT;
    const element = at.element(index);
    after.push(source === NEW_ELEMENT ? omit(rules, element, patch[index], SERVER_FIELDS) : stored[source]);
    if (source !== NEW_ELEMENT)
      edits = append(edits, mergeValue(element, stored[source], patch[index], WHOLE));
    moved ||= source !== index;
  }
  if (edits === undefined && !moved && elements.removed.length === 0) return undefined;
  const parts = edits ?? NO_EDITS;
  const edit = { ...composite(at, stored, withElements(after, parts), parts), elements };
  return elements.reorders || addsOrRemoves(edit) ? { ...edit, significance: Significance.Real } : edit;
}

/** Whether an edit proves that two elements differ in more than sticky fields, which saves comparing them. */
function changesLooks({ at, significance, parts }: Edit): boolean {
  if (significance !== Significance.Real || at.field.sticky) return false;
  // The elements of an inner list of messages may only have changed places.
  if (at.field.shape === "list" && at.field.message !== undefined && at.subscript === undefined) return false;
  return parts.length === 0 || parts.some(changesLooks);
}

/** Adds to a list that is only made once there is something to put in it, since most messages do not change. */
function append(edits: Edit[] | undefined, edit: Edit | undefined): Edit[] | undefined {
  if (edit === undefined) return edits;
  if (edits === undefined) return [edit];
  edits.push(edit);
  return edits;
}
