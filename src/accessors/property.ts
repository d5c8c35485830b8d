// Reads a message's properties by name. TypeScript checks the names while compiling; plain JavaScript needs
// the checks here.
import type { DescField, Message } from "@bufbuild/protobuf";
import { FieldwiseError, quote } from "../core/index.js";

/** A oneof, as protobuf-es holds it. */
export type Oneof = { case: string; value: unknown } | { case: undefined; value?: undefined };

/** The names of `M`'s properties that hold a `T`. Any name, for a message of a type known only at run time. */
export type NameOf<M, T> = Message extends M
  ? string
  : { [N in keyof M]-?: M[N] extends T ? N : never }[Exclude<keyof M, keyof Message>] & string;

/** One of a message's properties, with no promise about its type. */
export function property(message: Message, name: string): unknown {
  return Reflect.get(message, name);
}

/** The message's oneof of that name. */
export function oneofProperty(message: Message, name: string): Oneof {
  const oneof = property(message, name);
  if (typeof oneof !== "object" || oneof === null || "$typeName" in oneof || !("case" in oneof)) {
    throw noSuch("oneof", name, message.$typeName);
  }
  return oneof as Oneof;
}

/** A field's value as protobuf-es holds it, also inside a oneof. Undefined for an inactive member. */
export function fieldValue(message: Message, field: DescField): unknown {
  if (field.oneof === undefined) return property(message, field.localName);
  const oneof = oneofProperty(message, field.oneof.localName);
  return oneof.case === field.localName ? oneof.value : undefined;
}

/** The error for a name that `owner` does not have. */
export function noSuch(kind: string, name: string, owner: string): FieldwiseError {
  return new FieldwiseError("INVALID_ARGUMENT", `${owner} has no ${kind} ${quote(String(name))}`);
}
