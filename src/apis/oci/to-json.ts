import {
  type DescField,
  type DescMessage,
  isFieldSet,
  isMessage,
  type JsonObject,
  type JsonValue,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { RawMessage } from "../../schema/index.js";
import { JsonCursor } from "./cursor.js";
import { readType } from "./from-json.js";
import { copyObject } from "./leaves.js";
import { modelOf } from "./model.js";
import { convertEach, valueKind } from "./property.js";

/**
 * The REST API's JSON for a message, which the SDK's serializers also accept. Absent properties and empty lists
 * are left out, and unknown types and properties come back as they were read. Throws INVALID_VALUE, with the
 * JSON `path`, for a union that has no type.
 *
 * @example
 * const body = JSON.stringify(toOciJson(FleetSchema, fleet));
 */
export function toOciJson<Desc extends DescMessage>(schema: Desc, message: MessageShape<Desc>): JsonObject {
  return writeModel(schema, message, new JsonCursor("INVALID_VALUE"));
}

function writeModel(
  schema: DescMessage,
  message: unknown,
  cursor: JsonCursor,
  selectedType?: string,
): JsonObject {
  const model = modelOf(schema);
  if (!isMessage(message, schema)) return cursor.expected(`a ${schema.typeName} message`, message);
  const fields: RawMessage = message;

  if (model.kind === "union") {
    const selected = fields.type;
    if (selected.case === "unrecognizedType") {
      const json = copyObject(selected.value, cursor);
      readType(json, cursor, model.subtypes.keys());
      return json;
    }
    for (const [type, member] of model.subtypes) {
      if (member.localName === selected.case) return writeModel(member.message, selected.value, cursor, type);
    }
    const cause = message.$unknown?.length ? "was written by a newer schema" : "is not set";
    return cursor.at("type", () => cursor.fail(`the type of this ${schema.name} ${cause}`));
  }

  const type = selectedType ?? model.type;
  const json: JsonObject = type === undefined ? {} : { type };
  for (const field of model.properties) {
    if (!isFieldSet(message, field)) continue;
    json[field.jsonName] = cursor.at(field.jsonName, () =>
      writeProperty(field, fields[field.localName], cursor),
    );
  }
  if (fields.unrecognizedProperties === undefined) return json;
  // An older schema may have kept a property that this one declares, in any spelling. The declared field wins.
  const kept = Object.entries(copyObject(fields.unrecognizedProperties, cursor)).filter(
    ([key]) => !Object.hasOwn(json, model.bySpelling.get(key)?.jsonName ?? key),
  );
  return { ...json, ...Object.fromEntries(kept) };
}

function writeProperty(field: DescField, value: unknown, cursor: JsonCursor): JsonValue {
  const kind = valueKind(field);
  return convertEach(field, value, cursor, (element) =>
    "write" in kind ? kind.write(element, cursor) : writeModel(kind, element, cursor),
  );
}
