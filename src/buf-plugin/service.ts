// buf's CheckService: lists the rules, and runs them over every field.
import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type AnnotationSchema,
  type CheckRequest,
  type CheckResponseSchema,
  type ListCategoriesResponseSchema,
  type ListRulesResponseSchema,
  RuleType,
} from "../../gen/buf/plugin/check/v1/check_pb.js";
import { FieldwiseError, quote } from "../core/index.js";
import { BREAKING_RULES, fieldChanges } from "./breaking.js";
import { LINT_RULES, lintedFields } from "./lint.js";
import type { Rule, Subject } from "./rule.js";
import { fileLocationOf, loadSchema } from "./schema.js";

const CATEGORY = "FIELDWISE";

/** The one category, which holds every rule. */
export function listCategories(): MessageInitShape<typeof ListCategoriesResponseSchema> {
  return {
    categories: [{ id: CATEGORY, purpose: "Checks google.api.field_behavior annotations (AIP-203)." }],
  };
}

/** Every rule. All are on by default. */
export function listRules(): MessageInitShape<typeof ListRulesResponseSchema> {
  const describe = (rules: readonly Rule<never>[], type: RuleType) =>
    rules.map(({ id, purpose }) => ({ id, purpose, type, default: true, categoryIds: [CATEGORY] }));
  return { rules: [...describe(BREAKING_RULES, RuleType.BREAKING), ...describe(LINT_RULES, RuleType.LINT)] };
}

/** The findings of the requested rules. buf itself applies `except`, `ignore` and comments. */
export function check(request: CheckRequest): MessageInitShape<typeof CheckResponseSchema> {
  const [option] = request.options;
  if (option) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `unknown option ${quote(option.key)}: the plugin takes none`,
    );
  }
  const schema = loadSchema(request.fileDescriptors);
  const run = <S extends Subject>(rules: readonly Rule<S>[], subjects: () => S[]) => {
    const requested = rules.filter(({ id }) => request.ruleIds.length === 0 || request.ruleIds.includes(id));
    if (requested.length === 0) return [];
    return subjects().flatMap((subject) => requested.flatMap((rule) => annotate(rule, subject)));
  };
  return {
    annotations: [
      ...run(BREAKING_RULES, () => fieldChanges(loadSchema(request.againstFileDescriptors), schema)),
      ...run(LINT_RULES, () => lintedFields(schema)),
    ],
  };
}

function annotate<S extends Subject>(rule: Rule<S>, subject: S): MessageInitShape<typeof AnnotationSchema>[] {
  const problem = rule.check(subject);
  if (!problem) return [];
  const { field, previous } = subject;
  return [
    {
      ruleId: rule.id,
      message: `Field "${field.parent.typeName}.${field.name}" ${problem}`,
      fileLocation: fileLocationOf(field),
      ...(previous && { againstFileLocation: fileLocationOf(previous) }),
    },
  ];
}
