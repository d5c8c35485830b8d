// Finds the branches of a schema that have something to check or drop, so that walks skip the others.
import { type FieldRules, fieldsOf, type MessageRules, type Trait } from "./rules.js";

/** The state of a message that {@link markTraits} has yet to see. */
export const NO_TRAITS: MessageRules["leadingTo"] = {
  required: [],
  inputOnly: [],
  secret: [],
  inputOnlyOrAny: [],
};

const HAS_TRAIT: Record<Trait, (field: FieldRules) => boolean> = {
  required: (field) => field.required !== undefined,
  inputOnly: (field) => field.inputOnly,
  secret: (field) => field.secret,
  inputOnlyOrAny: (field) => field.inputOnly || field.message?.typeName === "google.protobuf.Any",
};

/** Fills in `leadingTo`. Any other message that these refer to must have it already. */
export function markTraits(messages: readonly MessageRules[]): void {
  const parents = new Map<MessageRules | undefined, MessageRules[]>(messages.map((rules) => [rules, []]));
  for (const rules of messages) {
    for (const field of rules.fields.values()) parents.get(field.message)?.push(rules);
  }
  // Schemas are cyclic, so a message is looked at again whenever one below it gains a trait.
  const pending = new Set(messages.toReversed());
  for (const rules of pending) {
    pending.delete(rules);
    const before = traitCount(rules);
    const leadingTo = (trait: Trait): MessageRules["members"] =>
      rules.members.filter((member) => fieldsOf(member).some((field) => leadsTo(field, trait)));
    rules.leadingTo = {
      required: leadingTo("required"),
      inputOnly: leadingTo("inputOnly"),
      secret: leadingTo("secret"),
      inputOnlyOrAny: leadingTo("inputOnlyOrAny"),
    };
    if (traitCount(rules) > before) for (const parent of parents.get(rules) ?? []) pending.add(parent);
  }
}

function leadsTo(field: FieldRules, trait: Trait): boolean {
  if (trait === "required" && field.outputOnly) return false;
  return (
    HAS_TRAIT[trait](field) || (field.message !== undefined && field.message.leadingTo[trait].length > 0)
  );
}

function traitCount(rules: MessageRules): number {
  return Object.values(rules.leadingTo).filter((members) => members.length > 0).length;
}
