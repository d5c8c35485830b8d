// Finds the branches of a schema that have something to check or drop, so that walks skip the others.
import { propagateUp } from "./propagate.js";
import { type FieldRules, fieldsOf, type MessageRules, type SearchTarget } from "./rules.js";

/**
 * For each target, whether a field is one. An Any's type is only known at run time, so it may hold a secret or a
 * closed enum.
 */
const IS_TARGET: Record<SearchTarget, (field: FieldRules) => boolean> = {
  message: (field) => field.message !== undefined || field.payloadOf !== undefined,
  required: (field) => field.required !== undefined,
  inputOnly: (field) => field.inputOnly || field.payloadOf !== undefined,
  closedEnum: (field) => field.desc.enum?.open === false || field.payloadOf !== undefined,
  any: (field) => field.payloadOf !== undefined,
};

/** An empty `leadingTo`, for {@link markRoutes} to fill in. */
export function noRoutes(): MessageRules["leadingTo"] {
  return { message: [], required: [], inputOnly: [], closedEnum: [], any: [] };
}

/** Fills in `leadingTo`. Any other message that these refer to must have it already. */
export function markRoutes(messages: readonly MessageRules[]): void {
  const unmarked = new Set(messages);
  for (const target of Object.keys(IS_TARGET) as SearchTarget[]) {
    // Nothing below an OUTPUT_ONLY field is required.
    const follows = (field: FieldRules): boolean => target !== "required" || !field.outputOnly;
    const leadsThere = (field: FieldRules): boolean =>
      follows(field) && (IS_TARGET[target](field) || (field.message?.leadingTo[target].length ?? 0) > 0);
    const holders = propagateUp(
      messages,
      ({ fields }) =>
        [...fields.values()]
          .filter(follows)
          .flatMap(({ message }) => (message && unmarked.has(message) ? message : [])),
      ({ fields }) => [...fields.values()].find(leadsThere),
    );
    const leadsToHolder = (field: FieldRules): boolean =>
      follows(field) && field.message !== undefined && holders.has(field.message);
    for (const rules of holders.keys()) {
      rules.leadingTo[target] = rules.members.filter((member) =>
        fieldsOf(member).some((field) => leadsThere(field) || leadsToHolder(field)),
      );
    }
  }
}
