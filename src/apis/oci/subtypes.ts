import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { assertType } from "../../core/index.js";
import type { RawMessage } from "../../schema/index.js";
import { isObject } from "./cursor.js";
import { readDocument, readType } from "./from-json.js";
import { modelOf } from "./model.js";

/** What {@link ociType} gives for a `type` that the schema does not declare. The name is the SDKs'. */
export const UNKNOWN_ENUM_VALUE = "UNKNOWN_ENUM_VALUE";

type UpperSnake<Camel extends string, Done extends string = ""> = Camel extends `${infer First}${infer Rest}`
  ? UpperSnake<Rest, `${Done}${First extends Lowercase<First> ? "" : "_"}${Uppercase<First>}`>
  : Done;

/** The `type` values that a union declares, or `string` where the schema's type does not say. */
export type OciType<Desc extends DescMessage> =
  MessageShape<Desc> extends { type: { case: infer Case } }
    ? UpperSnake<Exclude<Case & string, "unrecognizedType">>
    : string;

/**
 * A message's `type`: one of the schema's, or UNKNOWN_ENUM_VALUE. Undefined for a union that holds nothing, and
 * for a model that has no `type`.
 *
 * @example
 * ociType(FleetSchema, fleet); // "SERVICE_MANAGED_FLEET"
 */
export function ociType<Desc extends DescMessage>(
  schema: Desc,
  message: MessageShape<Desc>,
): OciType<Desc> | typeof UNKNOWN_ENUM_VALUE | undefined;
export function ociType(schema: DescMessage, message: RawMessage): string | undefined {
  const model = modelOf(schema);
  assertType(schema, message);
  if (model.kind === "object") return model.type;
  const selected = message.type.case;
  for (const [type, member] of model.subtypes) if (member.localName === selected) return type;
  // A member that only a newer schema declares arrives as an unknown field.
  return selected !== undefined || message.$unknown?.length ? UNKNOWN_ENUM_VALUE : undefined;
}

/**
 * A constant for each `type` of a union.
 *
 * @example
 * ociTypes(FleetSchema).SERVICE_MANAGED_FLEET; // "SERVICE_MANAGED_FLEET"
 */
export function ociTypes<Desc extends DescMessage>(schema: Desc): { readonly [Type in OciType<Desc>]: Type };
export function ociTypes(schema: DescMessage): Readonly<Record<string, string>> {
  const model = modelOf(schema);
  const types = model.kind === "union" ? [...model.subtypes.keys()] : [];
  return Object.freeze(Object.fromEntries(types.map((type) => [type, type])));
}

/**
 * The Python SDK's `get_subtype`: the schema that an object's `type` selects, or `schema` itself if that `type`
 * is unknown or the model has no subtypes. Throws MALFORMED_TEXT for a missing `type`.
 *
 * @example
 * ociSubtype(FleetSchema, { type: "SERVICE_MANAGED_FLEET" }); // ServiceManagedFleetSchema
 */
export function ociSubtype(schema: DescMessage, json: unknown): DescMessage {
  const model = modelOf(schema);
  return readDocument(schema, json, (object, cursor) => {
    if (!isObject(object)) return cursor.expected("an object", object);
    if (model.kind === "object") return schema;
    return model.subtypes.get(readType(object, cursor, model.subtypes.keys()))?.message ?? schema;
  });
}
