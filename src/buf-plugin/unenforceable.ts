// Without a list key, an edited element looks like one removed and another added, which IMMUTABLE allows.
import type { DescField, DescMessage, DescMethod } from "@bufbuild/protobuf";
import { identifierField, listKeyField, reachable } from "../schema/index.js";
import { actsAs, isMutable, isWritable } from "./effective.js";
import type { Schema } from "./schema.js";

/** For each mutable list with no key whose elements hold an IMMUTABLE field, the nearest such field. */
export function unenforceableImmutables(schema: Schema): Map<DescField, DescField> {
  const messages = [...schema.messages.values()];
  const immutables = nearestImmutables(messages);
  const found = new Map<DescField, DescField>();
  for (const field of updatableMessages(messages, schema.methods).flatMap(({ fields }) => fields)) {
    if (field.fieldKind !== "list" || field.listKind !== "message" || !isMutable(field)) continue;
    const immutable = immutables.get(field.message);
    if (immutable && !listKeyField(field.message)) found.set(field, immutable);
  }
  return found;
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
  return [...reachable([...roots, ...methods.map(({ input }) => input)], isMutable)].filter(
    (message) => isResource(message) || !/(Request|Response)$/.test(message.name),
  );
}

/** Spreads each IMMUTABLE field up to the messages that hold it, so that every field is visited once. */
function nearestImmutables(messages: readonly DescMessage[]): Map<DescMessage, DescField> {
  const nearest = new Map<DescMessage, DescField>();
  const holders = new Map(messages.map((message): [DescMessage, DescMessage[]] => [message, []]));
  for (const message of messages) {
    const own = message.fields.find((field) => actsAs(field, "IMMUTABLE"));
    if (own) nearest.set(message, own);
    for (const field of message.fields) {
      if (field.message && isWritable(field)) holders.get(field.message)?.push(message);
    }
  }
  for (const [message, immutable] of nearest) {
    for (const holder of holders.get(message) ?? []) if (!nearest.has(holder)) nearest.set(holder, immutable);
  }
  return nearest;
}
