import { type MaskTree, maskedEntries } from "../../mask/index.js";
import type { Location } from "../../message/index.js";
import { getEntry, PatchedMap, type RawMap, type RawValue } from "../../message/index.js";
import { composite, type Edit, replacement } from "./edit.js";
import { append, mergeValue } from "./merge.js";

/** The edit to a map. A value survives when both sides have its key. */
export function mergeMap(at: Location, stored: RawMap, patch: RawMap, mask: MaskTree): Edit | undefined {
  const edits =
    mask.children === undefined ? mergeAll(at, stored, patch, mask) : mergeSome(at, stored, patch, mask);
  if (edits === undefined) return undefined;
  const changes = new Map<string, RawValue>();
  for (const edit of edits) changes.set(String(edit.at.subscript), edit.after);
  return composite(at, stored, new PatchedMap(stored, changes), edits);
}

function mergeAll(at: Location, stored: RawMap, patch: RawMap, mask: MaskTree): Edit[] | undefined {
  const isPrimitive = at.field.type === "primitive";
  const storedKeys = Object.keys(stored);
  let edits: Edit[] | undefined;
  let index = 0;
  let kept = 0;
  for (const key of Object.keys(patch)) {
    const before = storedKeys[index++] === key ? stored[key] : getEntry(stored, key);
    const sent = patch[key];
    if (before !== undefined) kept++;
    if (!isPrimitive || before !== sent)
      edits = append(edits, mergeValue(at.element(key), before, sent, mask));
  }
  if (kept === storedKeys.length) return edits;
  for (const key of storedKeys) {
    if (!Object.hasOwn(patch, key))
      edits = append(edits, replacement(at.element(key), stored[key], undefined));
  }
  return edits;
}

function mergeSome(at: Location, stored: RawMap, patch: RawMap, mask: MaskTree): Edit[] | undefined {
  let edits: Edit[] | undefined;
  for (const [key, child] of maskedEntries(stored, mask)) {
    edits = append(edits, mergeValue(at.element(key), getEntry(stored, key), getEntry(patch, key), child));
  }
  return edits;
}
