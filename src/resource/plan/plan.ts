import { type MaskTree, WHOLE } from "../../mask/index.js";
import type { Parent, RawMessage, RawValue } from "../../message/index.js";
import { forbiddenEdits } from "../checks/immutable.js";
import { type Edit, Significance } from "../merge/edit.js";
import type { Plan, PlanOptions } from "../types.js";
import type { Updater } from "../update.js";
import { listChanges, unverifiablePaths } from "./changes.js";
import { maskStyle, maskToSend, patchToSend } from "./request.js";

/** What a plan can be narrowed to, and how it describes an edit. */
interface PlanScope {
  /** The part of desired that counts. By default all of it. */
  readonly mask?: MaskTree;
  /** The edits to list as changes in place of a divisible one. */
  readonly partsOf?: (edit: Edit) => Iterable<Edit>;
}

/**
 * Implements `Resource.planUpdate`: merges desired into live, and turns the edits into changes, a mask and a patch.
 */
export function plan(
  updater: Updater,
  live: RawMessage,
  desired: RawMessage,
  options: PlanOptions = {},
  { mask = WHOLE, partsOf }: PlanScope = {},
): Plan<RawValue> {
  const style = maskStyle(options.mapKeys);
  // A missing etag is no violation here, because the patch gets live's.
  const etag = updater.checkEtag(live, desired);
  const stale = etag?.reason === "ETAG_MISMATCH" ? etag : undefined;
  const outcome = updater.evaluate(live, desired, mask, { isPlan: true });
  const { edits, violations } = outcome;
  const enumerable = {
    changes: listChanges(edits, partsOf),
    paths: maskToSend(edits, style),
    violations: stale ? [stale] : violations,
    replace: stale || violations.length === 0 ? [] : partsToReplace(edits),
    unverifiable: [...unverifiablePaths(edits)],
  };
  return Object.defineProperty(enumerable, "patch", {
    value: patchToSend(updater.rules, live, outcome),
  }) as Plan<RawValue>;
}

function partsToReplace(edits: readonly Edit[]): string[] {
  const forbidden = forbiddenEdits(edits, Significance.Real);
  // With another identifier, desired is another resource, and is no reason to delete live.
  if (forbidden.some(({ at }) => at.field.identifier)) return [];
  const enclosing = new Set(forbidden.map(({ at }) => enclosingElement(at.outsideLeaves())));
  return Array.from(enclosing, (at) => at?.path ?? "");
}

function enclosingElement(at: Parent): Parent {
  return at === undefined || at.subscript !== undefined ? at : enclosingElement(at.parent);
}
