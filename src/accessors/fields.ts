import {
  type DescField,
  type DescMessage,
  isFieldSet,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";
import { getTextEncoding } from "@bufbuild/protobuf/wire";
import { assertType } from "../core/index.js";
import { fieldValue, type NameOf, noSuch, property } from "./property.js";

/**
 * A string field as UTF-8. An unset one gives no bytes, or those of its declared default.
 *
 * @example
 * getStringBytes(job, "name"); // Uint8Array [ 112, 115 ] for "ps"
 */
export function getStringBytes<M extends Message>(
  message: M,
  name: NameOf<M, string | undefined>,
): Uint8Array {
  const text = property(message, name) ?? "";
  if (typeof text !== "string") throw noSuch("string field", name, message.$typeName);
  return getTextEncoding().encodeUtf8(text);
}

/**
 * The fields that are set, in the order of their numbers, with their values as protobuf-es holds them.
 *
 * @example
 * for (const [field, value] of getAllFields(JobDefSchema, job)) console.log(field.name, value);
 */
export function getAllFields<Desc extends DescMessage>(
  schema: Desc,
  message: MessageShape<Desc>,
): Map<DescField, unknown> {
  assertType(schema, message);
  const fields = schema.fields.filter((field) => isFieldSet<DescMessage>(message, field));
  return new Map(
    fields.sort((a, b) => a.number - b.number).map((field) => [field, fieldValue(message, field)]),
  );
}
