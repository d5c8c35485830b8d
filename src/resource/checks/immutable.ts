import type { Violation } from "../../core/index.js";
import { fieldViolation, oneofViolation, show } from "../../message/index.js";
import { type Edit, isCollection, isDivisible, isSecret, type Weight } from "../merge/edit.js";

/** Whether an edit is to an IMMUTABLE field, is below one, or displaces one from its oneof. */
export function isImmutable({ at, displaces }: Edit): boolean {
  return at.isWithin("immutable") || (displaces?.at.field.immutable ?? false);
}

/** The edits of at least `weight` that IMMUTABLE forbids, as deep as singular messages on both sides allow. */
export function forbiddenEdits(edits: readonly Edit[], weight: Weight, found: Edit[] = []): Edit[] {
  for (const edit of edits) {
    const isWhole = (isCollection(edit) || !isDivisible(edit)) && isImmutable(edit);
    if (!isWhole) forbiddenEdits(edit.parts, weight, found);
    else if (edit.weight >= weight) found.push(edit);
  }
  return found;
}

/** The violation for one of {@link forbiddenEdits}. */
export function immutableViolation(edit: Edit): Violation {
  const { at, before, after, displaces } = edit;
  const { oneof, desc } = at.field;
  if (oneof !== undefined && (before === undefined || after === undefined)) {
    const from = before === undefined ? (displaces?.at.field.desc.name ?? "unset") : desc.name;
    const to = after === undefined ? "unset" : desc.name;
    return oneofViolation(
      at.parent,
      oneof.desc,
      "IMMUTABLE",
      `cannot change from ${from} to ${to} after creation`,
    );
  }
  const example = firstDifference(edit);
  const where = example.at.labelFrom(at);
  const values = isSecret(example)
    ? ""
    : `${where && ` ${where}`} from ${show(example.at, example.before)} to ${show(example.at, example.after)}`;
  return fieldViolation(at, "IMMUTABLE", `cannot change${values} after creation`);
}

/** Two long lists or maps would look the same once shortened, so a message shows where they differ. */
function firstDifference(edit: Edit): Edit {
  const part =
    isDivisible(edit) && !edit.reorders ? edit.parts.find(({ weight }) => weight === edit.weight) : undefined;
  return part === undefined ? edit : firstDifference(part);
}
