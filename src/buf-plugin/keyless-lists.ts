// Without a list key, an update cannot tell an edited element from one removed and another added. Where that
// could lose a secret or change an IMMUTABLE value, it refuses the edit as AMBIGUOUS_ELEMENT.
import type { DescField, DescMessage, DescMethod } from "@bufbuild/protobuf";
import {
  actsAs,
  type FieldBehavior,
  identifierField,
  isMutable,
  isWritable,
  listKeyField,
  propagateUp,
  reachable,
} from "../schema/index.js";
import type { Schema } from "./schema.js";

/** For each mutable list with no key whose elements hold a field with `behavior`, the nearest such field. */
export function keylessListsHolding(schema: Schema, behavior: FieldBehavior): Map<DescField, DescField> {
  const messages = [...schema.messages.values()];
  const nearest = propagateUp(
    messages,
    ({ fields }) => fields.flatMap((field) => (isWritable(field) && field.message) || []),
    ({ fields }) => fields.find((field) => actsAs(field, behavior)),
  );
  const found = new Map<DescField, DescField>();
  for (const field of updatableMessages(messages, schema.methods).flatMap(({ fields }) => fields)) {
    if (field.fieldKind !== "list" || field.listKind !== "message" || !isMutable(field)) continue;
    const held = nearest.get(field.message);
    if (held && !hasReadableKey(field.message)) found.set(field, held);
  }
  return found;
}

/** A client cannot send back a key that it never sees. */
function hasReadableKey(element: DescMessage): boolean {
  const key = listKeyField(element);
  return key !== undefined && !actsAs(key, "INPUT_ONLY");
}

/**
 * Resources, and what an update may reach. That leaves out requests and responses themselves, and messages
 * that occur only in responses or below IMMUTABLE or OUTPUT_ONLY fields.
 */
function updatableMessages(messages: readonly DescMessage[], methods: readonly DescMethod[]): DescMessage[] {
  const isResource = (message: DescMessage): boolean => identifierField(message) !== undefined;
  const fixedFields = messages.flatMap(({ fields }) => fields.filter((field) => !isMutable(field)));
  const fixedSomewhere = reachable([
    ...fixedFields.flatMap(({ message }) => message ?? []),
    ...methods.map(({ output }) => output),
  ]);
  const roots = messages.filter((message) => isResource(message) || !fixedSomewhere.has(message));
  return [...reachable([...roots, ...methods.map(({ input }) => input)], (field) => isMutable(field))].filter(
    (message) => isResource(message) || !/(Request|Response)$/.test(message.name),
  );
}
