import { EACH, type MaskTree, WHOLE } from "../../mask/index.js";
import type { Location, RawList } from "../../message/index.js";
import { equalLists, identical } from "../../message/index.js";
import { composite, type Edit, replacement, Weight } from "./edit.js";
import { append, mergeValue } from "./merge.js";
import { keyOf, looksAlike, pairElements } from "./pair.js";

/** Down to here, keyless elements are merged on the guess that they stayed in place. Wrong guesses multiply. */
const MAX_GUESSING_DEPTH = 6;

/** The edit to a list. */
export function mergeList(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  if (stored.length === 0 && patch.length === 0) return undefined;
  if (at.field.message === undefined) return mergeScalars(at, stored, patch);
  const each = mask.children?.get(EACH);
  const edit = each ? mergeByPosition(at, stored, patch, each) : mergeByIdentity(at, stored, patch);
  const cancelsOut = edit?.weight === Weight.Real && mayCancelOut(edit) && equalLists(at, stored, edit.after);
  return cancelsOut ? { ...edit, weight: Weight.Cosmetic } : edit;
}

/** Whether real edits to elements could add up to an equal list, as when those of a multiset trade values. */
function mayCancelOut({ at, parts }: Edit): boolean {
  if (at.isWithin("immutable")) return true;
  if (!at.field.listKey?.outputOnly) return at.field.unordered;
  // Equality is blind to these keys: elements may come and go, but an edit to one that stays is a change.
  return parts.every(({ before, after, weight }) => !before || !after || weight === Weight.Cosmetic);
}

function mergeScalars(at: Location, stored: RawList, patch: RawList): Edit | undefined {
  if (stored.length === patch.length && stored.every((element, i) => identical(at, element, patch[i])))
    return undefined;
  return replacement(at, stored, patch, equalLists(at, stored, patch) ? Weight.Cosmetic : Weight.Real);
}

function mergeByPosition(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  const edits = stored.flatMap((element, i) => mergeValue(at.element(i), element, patch[i], mask) ?? []);
  return edits.length === 0 ? undefined : composite(at, stored, withElements(stored.slice(), edits), edits);
}

function mergeByIdentity(at: Location, stored: RawList, patch: RawList): Edit | undefined {
  // Most updates leave elements where they are, and those need no index to be paired.
  let edits: Edit[] | undefined;
  let start = 0;
  for (const shared = Math.min(stored.length, patch.length); start < shared; start++) {
    const element = at.element(start);
    const key = keyOf(element, patch[start]);
    if (key !== keyOf(element, stored[start]) || (key === undefined && at.depth > MAX_GUESSING_DEPTH)) break;
    const edit = mergeValue(element, stored[start], patch[start], WHOLE);
    if (edit !== undefined && key === undefined && !looksAlike(element, stored[start], patch[start])) break;
    edits = append(edits, edit);
  }
  if (start < stored.length || start < patch.length) return mergeRest(at, stored, patch, start, edits ?? []);
  return edits && composite(at, stored, withElements(stored.slice(), edits), edits);
}

/** Merges the elements from `start` on, given the edits to those before. */
function mergeRest(
  at: Location,
  stored: RawList,
  patch: RawList,
  start: number,
  edits: Edit[],
): Edit | undefined {
  const { sources, removed } = pairElements(at, stored, patch, start);
  const after = stored.slice(0, start);
  let latest = -1;
  let moved = false;
  for (const source of sources) {
    const index = after.length;
    const before = source === undefined ? undefined : stored[source];
    after.push(before);
    append(edits, mergeValue(at.element(index), before, patch[index], WHOLE));
    moved ||= source !== undefined && source < latest;
    latest = source ?? latest;
  }
  if (edits.length === 0 && removed.length === 0 && !moved) return undefined;
  withElements(after, edits);
  // Removals come first, so that a plan for an edited keyless element reads old, then new.
  const removals = removed.map((index) => replacement(at.element(index), stored[index], undefined));
  const edit = composite(at, stored, after, removals.length === 0 ? edits : removals.concat(edits));
  return moved && !at.field.unordered ? { ...edit, weight: Weight.Real, reorders: true } : edit;
}

function withElements(list: unknown[], edits: readonly Edit[]): RawList {
  for (const { at, after } of edits) list[Number(at.subscript)] = after;
  return list;
}
