import { EACH } from "../mask/path.js";
import { type MaskTree, WHOLE } from "../mask/tree.js";
import { equalLists, identical } from "./compare.js";
import { composite, type Edit, heaviest, replacement, Weight } from "./edit.js";
import type { Location } from "./location.js";
import { append, mergeValue } from "./merge.js";
import { keyOf, looksAlike, pairElements } from "./pair.js";
import type { RawList } from "./raw.js";

/** The edit to a list. */
export function mergeList(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  if (stored.length === 0 && patch.length === 0) return undefined;
  const each = mask.children?.get(EACH);
  if (each !== undefined) return mergeByPosition(at, stored, patch, each);
  if (at.field.message !== undefined) return mergeByIdentity(at, stored, patch);
  if (stored.length === patch.length && stored.every((element, i) => identical(at, element, patch[i])))
    return undefined;
  return replacement(at, stored, patch, equalLists(at, stored, patch) ? Weight.Cosmetic : Weight.Real);
}

function mergeByPosition(at: Location, stored: RawList, patch: RawList, mask: MaskTree): Edit | undefined {
  const edits = stored.flatMap((element, i) => mergeValue(at.element(i), element, patch[i], mask) ?? []);
  if (edits.length === 0) return undefined;
  const edit = composite(at, stored, withElements(stored.slice(), edits), edits);
  // Elements can trade values and leave the multiset as it was.
  const isEqual = at.field.immutable && at.field.unordered && equalLists(at, stored, edit.after);
  return isEqual ? undefined : edit;
}

function mergeByIdentity(at: Location, stored: RawList, patch: RawList): Edit | undefined {
  // Most updates leave elements where they are, and those need no index to be paired.
  let edits: Edit[] | undefined;
  let start = 0;
  for (const shared = Math.min(stored.length, patch.length); start < shared; start++) {
    const element = at.element(start);
    const key = keyOf(element, patch[start]);
    if (key !== keyOf(element, stored[start])) break;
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

  // Where keys are OUTPUT_ONLY, elements can come and go and still leave an equal list.
  const survivors = edits.filter((edit) => edit.before !== undefined);
  const reorders = moved && !at.field.unordered;
  const reshapes = reorders || removed.length > 0 || survivors.length < edits.length;
  if (reshapes && heaviest(survivors) === Weight.Cosmetic && equalLists(at, stored, after)) {
    return replacement(at, stored, after, Weight.Cosmetic);
  }
  for (const index of removed) edits.push(replacement(at.element(index), stored[index], undefined));
  const edit = composite(at, stored, after, edits);
  return reorders ? { ...edit, weight: Weight.Real, reorders } : edit;
}

function withElements(list: unknown[], edits: readonly Edit[]): RawList {
  for (const { at, after } of edits) list[Number(at.subscript)] = after;
  return list;
}
