// The incompatible changes that https://google.aip.dev/203 lists.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import {
  actsAs,
  hasBehavior,
  identifierField,
  isEtag,
  isMutable,
  isWritable,
  reachable,
} from "../schema/index.js";
import type { Rule, Subject } from "./rule.js";
import type { Schema } from "./schema.js";

/** A field of a message that both versions have. */
interface FieldChange extends Subject {
  readonly previousParent: DescMessage;
  /** Whether existing clients can send that message. */
  readonly isInRequests: boolean;
}

/** Pairs messages by name and fields by number. What was deleted is left to buf's own rules. */
export function fieldChanges(before: Schema, after: Schema): FieldChange[] {
  const inputs = before.methods.map(({ input }) => input);
  const inRequests = reachable(inputs, isWritable);
  return [...after.messages].flatMap(([name, { fields }]) => {
    const previousParent = before.messages.get(name);
    if (previousParent === undefined) return [];
    const byNumber = new Map(previousParent.fields.map((field) => [field.number, field]));
    const isInRequests = inRequests.has(previousParent);
    return fields.map((field) => ({
      field,
      previous: byNumber.get(field.number),
      previousParent,
      isInRequests,
    }));
  });
}

/** The rules of `buf breaking`. */
export const BREAKING_RULES: readonly Rule<FieldChange>[] = [
  {
    id: "BEHAVIOR_REQUIRED_ADDED",
    purpose: "Checks that no existing field becomes REQUIRED.",
    check: ({ previous, field }) =>
      previous &&
      !hasBehavior(previous, "REQUIRED") &&
      actsAs(field, "REQUIRED") &&
      "became REQUIRED: clients that leave it empty will be refused.",
  },
  {
    id: "BEHAVIOR_REQUIRED_FIELD_ADDED",
    purpose: "Checks that no REQUIRED field is added to an existing message that requests reach.",
    check: ({ previous, field, previousParent, isInRequests }) =>
      !previous &&
      isInRequests &&
      demandsNewField(field, previousParent) &&
      `is new and REQUIRED: existing clients that send a "${field.parent.name}" cannot set it, and will be refused.`,
  },
  {
    id: "BEHAVIOR_OUTPUT_ONLY_ADDED",
    purpose: "Checks that no existing field becomes OUTPUT_ONLY.",
    check: ({ previous, field }) =>
      previous &&
      isWritable(previous) &&
      !isWritable(field) &&
      "became OUTPUT_ONLY: clients that set it will have their value ignored.",
  },
  {
    id: "BEHAVIOR_INPUT_ONLY_ADDED",
    purpose: "Checks that no existing field becomes INPUT_ONLY.",
    check: ({ previous, field }) =>
      previous &&
      !actsAs(previous, "INPUT_ONLY") &&
      actsAs(field, "INPUT_ONLY") &&
      "became INPUT_ONLY: clients that read it will find it empty.",
  },
  {
    id: "BEHAVIOR_IMMUTABLE_ADDED",
    purpose: "Checks that no mutable field becomes IMMUTABLE.",
    check: ({ previous, field }) =>
      previous &&
      isMutable(previous) &&
      !hasBehavior(previous, "IDENTIFIER") &&
      previous !== identifierField(previous.parent) &&
      actsAs(field, "IMMUTABLE") &&
      "became IMMUTABLE: clients that update it will be refused.",
  },
  {
    id: "BEHAVIOR_OUTPUT_ONLY_REMOVED",
    purpose:
      "Checks that no field stops being OUTPUT_ONLY, unless it becomes the IDENTIFIER or is a resource's etag.",
    check: ({ previous, field }) =>
      previous &&
      !isWritable(previous) &&
      isWritable(field) &&
      !hasBehavior(field, "IDENTIFIER") &&
      !(isEtag(field) && identifierField(field.parent)) &&
      "is no longer OUTPUT_ONLY: clients that rely on it being ignored will overwrite or clear it.",
  },
  {
    id: "BEHAVIOR_IDENTIFIER_REMOVED",
    purpose: "Checks that no field stops being an IDENTIFIER.",
    check: ({ previous, field }) =>
      previous &&
      hasBehavior(previous, "IDENTIFIER") &&
      !hasBehavior(field, "IDENTIFIER") &&
      "is no longer an IDENTIFIER: clients that send it to name a resource or a list element will have it treated like any other field.",
  },
];

/** Whether old clients must set a new field. In a oneof they need not, unless every choice is new and REQUIRED. */
function demandsNewField(field: DescField, previousParent: DescMessage): boolean {
  const isNewAndRequired = (choice: DescField): boolean =>
    actsAs(choice, "REQUIRED") && !previousParent.fields.some(({ number }) => number === choice.number);
  return (
    actsAs(field, "REQUIRED") &&
    (field.oneof?.fields.filter((choice) => isWritable(choice)).every(isNewAndRequired) ?? true)
  );
}
