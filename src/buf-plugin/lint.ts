// Annotations that cannot mean what they say.
import type { DescField } from "@bufbuild/protobuf";
import { hasBehavior } from "../schema/index.js";
import type { Rule, Subject } from "./rule.js";
import type { Schema } from "./schema.js";
import { unenforceableImmutables } from "./unenforceable.js";

/** A field of a file that is being linted. */
export interface LintedField extends Subject {
  /** For a mutable list with no key, an IMMUTABLE field in its elements. */
  readonly unenforceable: DescField | undefined;
}

/** Every field outside the imports. */
export function lintedFields(schema: Schema): LintedField[] {
  const unenforceable = unenforceableImmutables(schema);
  return [...schema.messages.values()]
    .filter(({ file }) => !schema.imports.has(file.proto.name))
    .flatMap(({ fields }) => fields.map((field) => ({ field, unenforceable: unenforceable.get(field) })));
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
    check: ({ field, unenforceable: immutable }) =>
      immutable &&
      `has no list key, so clients can change the IMMUTABLE "${immutable.parent.name}.${immutable.name}" by replacing ` +
        `an element. Mark a field of "${field.message?.name}" IDENTIFIER, or make the list IMMUTABLE.`,
  },
];
