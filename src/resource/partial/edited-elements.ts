// To an update, an edited element with no key is one removed and one added. People read it better as an edit.
import { WHOLE } from "../../mask/index.js";
import { allParts, type Edit } from "../merge/edit.js";
import { mergeValue } from "../merge/merge.js";
import { keyOf } from "../merge/pair.js";

/**
 * The parts of an edit, in which a removed and an added keyless element are joined into one edit from the first to the
 * second.
 */
export function partsWithEditedElements(edit: Edit): Edit[] {
  const parts = [...allParts(edit)];
  if (edit.elements === undefined) return parts;
  const removals = parts.filter(({ after }) => after === undefined);
  const additions = parts.filter(({ before }) => before === undefined);
  const byIndex = new Map(removals.map((removal) => [removal.at.subscript, removal]));
  const retold = new Map<Edit, Edit[]>();
  for (const [order, addition] of additions.entries()) {
    const removal =
      removals.length === additions.length ? removals[order] : byIndex.get(addition.at.subscript);
    if (removal === undefined) continue;
    const hasKeys =
      keyOf(removal.at, removal.before) !== undefined &&
      keyOf(addition.at, edit.elements.sent[Number(addition.at.subscript)]) !== undefined;
    const joined = hasKeys ? undefined : mergeValue(addition.at, removal.before, addition.after, WHOLE);
    // If the joined edit would show no difference, the removal and the addition stay as they are.
    if (joined?.significance === addition.significance) retold.set(removal, []).set(addition, [joined]);
  }
  return parts.flatMap((part) => retold.get(part) ?? part);
}
