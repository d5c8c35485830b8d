import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import type { Violation } from "../core/index.js";
import { FieldwiseError } from "../core/index.js";
import type { RawMessage } from "../message/index.js";
import { copyMessage, INPUT_FIELDS, type Omission, omit, SERVER_FIELDS } from "../message/index.js";
import type { ResourceOptions } from "../schema/index.js";
import { resolveOptions, rootRules } from "../schema/index.js";
import { missingFields } from "./checks/required.js";
import { resourceNames } from "./names.js";
import { plan } from "./plan/plan.js";
import type { Resource, Result } from "./types.js";
import { Updater } from "./update.js";

/**
 * The create, update and read rules that a message type's field behaviors spell out (AIP-203).
 * Call it once per type. It throws INVALID_ARGUMENT for options that do not fit the schema.
 *
 * A request that breaks the rules is a result. The methods throw only for a message of another type, one
 * that nests deeper than 100 levels or contains itself, a mask past the limits, and more than 250,000
 * missing fields.
 */
export function defineResource<Desc extends DescMessage>(
  schema: Desc,
  options: ResourceOptions = {},
): Resource<MessageShape<Desc>> {
  if (schema?.kind !== "message") {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      "defineResource: expected a message schema, such as ClusterSchema",
    );
  }
  const annotations = resolveOptions(schema, options);
  const rules = rootRules(schema, annotations);
  const updater = new Updater(rules);
  // A `name` that is only the identifier by convention stays: APIs that old often take it from the resource.
  const assignedOnCreate: Omission = {
    ...SERVER_FIELDS,
    drops: (field) =>
      field.outputOnly || (field.identifier && annotations.behaviorsOf(field.desc).includes("IDENTIFIER")),
  };
  const resultOf = (draft: RawMessage, violations: Violation[]): Result<MessageShape<Desc>> =>
    violations.length > 0
      ? { ok: false, violations }
      : { ok: true, value: copyMessage(rules, undefined, draft) };

  return {
    schema,
    options,
    name: resourceNames(schema),
    prepareCreate(input) {
      const draft = omit(rules, undefined, input, assignedOnCreate);
      return resultOf(draft, missingFields(rules, draft));
    },
    validateUpdate: (stored, patch, mask) => updater.update(stored, patch, mask).violations,
    applyUpdate(stored, patch, mask) {
      const { draft, violations } = updater.update(stored, patch, mask);
      return resultOf(draft, violations);
    },
    planUpdate: (live, desired, planOptions) => plan(updater, live, desired, planOptions),
    prepareResponse: (stored) => copyMessage(rules, undefined, omit(rules, undefined, stored, INPUT_FIELDS)),
  };
}
