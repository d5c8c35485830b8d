// The edits of a `*` update, told to a client: as changes to read, and as a mask to send.
import { ScalarType } from "@bufbuild/protobuf";
import { FieldwiseError, withFieldPath } from "../../core/index.js";
import { passedLimit, quoteMaskKey, survivesJson, WHOLE } from "../../mask/index.js";
import type { Parent } from "../../message/index.js";
import { copyValue, isEmpty, type RawMessage, type RawValue } from "../../message/index.js";
import { isImmutable } from "../checks/immutable.js";
import { mangledKeys } from "../checks/mask-fit.js";
import { type Edit, isCollection, isDivisible, isSecret, Weight } from "../merge/edit.js";
import type { Change, Plan, PlanOptions } from "../types.js";
import type { Updater } from "../update.js";

type KeyPolicy = (key: string) => boolean;

const noKeys: KeyPolicy = () => false;
const KEY_POLICIES = new Map<PlanOptions["mapKeys"], KeyPolicy>([
  ["always", () => true],
  ["json-safe", survivesJson],
  ["never", noKeys],
]);

/** What `Resource.planUpdate` returns. */
export function plan(
  updater: Updater,
  live: RawMessage,
  desired: RawMessage,
  options: PlanOptions = {},
): Plan {
  const allowsKey = KEY_POLICIES.get(options.mapKeys ?? "always");
  if (allowsKey === undefined) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `mapKeys must be one of ${[...KEY_POLICIES.keys()].join(", ")}`,
    );
  }
  const stale = updater.staleEtag(live, desired);
  const { edits, violations, forbidden } = updater.evaluate(live, desired, WHOLE, Weight.Real);
  const paths = maskPaths(edits, "", allowsKey, []);
  const replaced = new Set(forbidden.map(({ at }) => enclosingElement(at)));
  const result: Plan = {
    changes: [],
    paths: passedLimit(paths) === undefined ? paths : maskPaths(edits, "", noKeys, []),
    violations: stale ? [stale] : violations,
    replace: stale ? [] : Array.from(replaced, (at) => at?.path ?? ""),
    unverifiable: [],
  };
  listChanges(edits, result);
  return result;
}

function enclosingElement(at: Parent): Parent {
  return at === undefined || at.subscript !== undefined ? at : enclosingElement(at.parent);
}

function listChanges(edits: readonly Edit[], into: Plan): void {
  for (const edit of edits) {
    if (edit.weight === Weight.Cosmetic) continue;
    if (isDivisible(edit)) {
      if (edit.reorders) into.changes.push(change(edit, isImmutable(edit)));
      listChanges(edit.parts, into);
    } else if (edit.weight === Weight.Unverifiable) {
      into.unverifiable.push(edit.at.path);
    } else {
      if (edit.displaces) into.changes.push(change(edit.displaces, isImmutable(edit)));
      into.changes.push(change(edit, isImmutable(edit)));
    }
  }
}

function change(edit: Edit, immutable: boolean): Change {
  const { at } = edit;
  const isAbsent = (value: RawValue): boolean =>
    at.subscript === undefined ? isEmpty(at.field, value) : value === undefined;
  const kind = isAbsent(edit.before) ? "add" : isAbsent(edit.after) ? "remove" : "change";
  const redacted = isSecret(edit);
  const before = redacted || kind === "add" ? undefined : copyValue(at, edit.before);
  const after = redacted || kind === "remove" ? undefined : copyValue(at, edit.after);
  const enumerable = { path: at.path, kind, before, after, redacted, immutable };
  return Object.defineProperty(
    withFieldPath(enumerable, () => at.toPath()),
    "field",
    { value: at.field.desc },
  ) as Change;
}

function maskPaths(edits: readonly Edit[], prefix: string, allowsKey: KeyPolicy, paths: string[]): string[] {
  for (const edit of edits) {
    if (edit.weight !== Weight.Real) continue;
    const { field, subscript } = edit.at;
    const path = prefix + (subscript === undefined ? field.desc.name : quoteMaskKey(subscript));
    const goesOn = isDivisible(edit) && (!isCollection(edit) || takesKeys(edit, allowsKey));
    if (goesOn) maskPaths(edit.parts, `${path}.`, allowsKey, paths);
    else paths.push(path);
  }
  return paths;
}

/** Whether a mask can name the changed entries of a collection, rather than all of it. */
function takesKeys({ at, parts, before, after }: Edit, allowsKey: KeyPolicy): boolean {
  const { desc } = at.field;
  if (desc.fieldKind !== "map" || desc.mapKey === ScalarType.BOOL) return false;
  const keys = parts.filter(({ weight }) => weight === Weight.Real).map((part) => String(part.at.subscript));
  return keys.every(allowsKey) && mangledKeys(keys, before, after).size === 0;
}
