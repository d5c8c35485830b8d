// The lint rules: annotations that contradict each other, and lists that clients could not edit.
import type { DescField } from "@bufbuild/protobuf";
import { hasBehavior } from "../schema/index.js";
import { keylessListsHolding } from "./keyless-lists.js";
import type { Rule, Subject } from "./rule.js";
import type { Schema } from "./schema.js";

/** A field of a file that is being linted. */
interface LintedField extends Subject {
  /** For a mutable list with no key, an IMMUTABLE field in its elements. */
  readonly immutable: DescField | undefined;
  /** For a mutable list with no key, an INPUT_ONLY field in its elements. */
  readonly inputOnly: DescField | undefined;
}

/** Every field outside the imports. */
export function lintedFields(schema: Schema): LintedField[] {
  const immutables = keylessListsHolding(schema, "IMMUTABLE");
  const inputOnlys = keylessListsHolding(schema, "INPUT_ONLY");
  return [...schema.messages.values()]
    .filter(({ file }) => !schema.imports.has(file.proto.name))
    .flatMap(({ fields }) => fields)
    .map((field) => ({ field, immutable: immutables.get(field), inputOnly: inputOnlys.get(field) }));
}

/** The rules of `buf lint`. */
export const LINT_RULES: readonly Rule<LintedField>[] = [
  {
    id: "BEHAVIOR_REQUIRED_CONFLICT",
    purpose: "Checks that no REQUIRED field is also OPTIONAL or OUTPUT_ONLY.",
    check: ({ field }) => {
      if (!hasBehavior(field, "REQUIRED")) return undefined;
      if (hasBehavior(field, "OUTPUT_ONLY")) {
        return "is both REQUIRED and OUTPUT_ONLY: clients are told to send a value that is ignored.";
      }
      return (
        hasBehavior(field, "OPTIONAL") &&
        "is both REQUIRED and OPTIONAL: clients that leave it empty will be refused."
      );
    },
  },
  {
    id: "BEHAVIOR_DIRECTION_CONFLICT",
    purpose: "Checks that no field is both INPUT_ONLY and OUTPUT_ONLY.",
    check: ({ field }) =>
      hasBehavior(field, "INPUT_ONLY") &&
      hasBehavior(field, "OUTPUT_ONLY") &&
      "is both INPUT_ONLY and OUTPUT_ONLY: clients are told that they can neither read nor set it.",
  },
  {
    id: "BEHAVIOR_UNORDERED_NOT_LIST",
    purpose: "Checks that only lists are UNORDERED_LIST.",
    check: ({ field }) =>
      hasBehavior(field, "UNORDERED_LIST") &&
      field.fieldKind !== "list" &&
      `is UNORDERED_LIST but ${field.fieldKind === "map" ? "a map" : "not repeated"}: the annotation tells clients nothing.`,
  },
  {
    id: "BEHAVIOR_IMMUTABLE_WITHOUT_KEY",
    purpose: "Checks that a mutable list whose elements hold IMMUTABLE fields has a list key.",
    check: ({ field, immutable }) =>
      immutable &&
      `has no list key, so an update cannot tell replacing an element from changing its IMMUTABLE ${nameOf(immutable)}, ` +
        `and refuses both. ${remedy(field)}`,
  },
  {
    id: "BEHAVIOR_INPUT_ONLY_WITHOUT_KEY",
    purpose: "Checks that a mutable list whose elements hold INPUT_ONLY fields has a list key.",
    check: ({ field, inputOnly }) =>
      inputOnly &&
      `has no list key that clients can read, so they cannot edit an element without sending its INPUT_ONLY ` +
        `${nameOf(inputOnly)} again. ${remedy(field)}`,
  },
];

function nameOf({ parent, name }: DescField): string {
  return `"${parent.name}.${name}"`;
}

function remedy(list: DescField): string {
  return `Mark a field of "${list.message?.name}" IDENTIFIER, or make the list a map or IMMUTABLE.`;
}
