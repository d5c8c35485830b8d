// The one place where OCI messages are handled as plain objects.
import type { Message } from "@bufbuild/protobuf";

/** A message of any OCI model, by local field name. */
export interface RawMessage extends Message {
  [localName: string]: unknown;
}

/** The oneof `type` of a union. */
export interface Selected {
  readonly case: string | undefined;
  readonly value?: unknown;
}

/** A message, with its fields open to reading and writing. */
export function raw(message: Message): RawMessage {
  return message as RawMessage;
}

/** What a union holds. */
export function selectedIn(union: Message): Selected {
  return raw(union).type as Selected;
}
