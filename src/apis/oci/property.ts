import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { FieldwiseError } from "../../core/index.js";
import { isObject, type JsonCursor } from "./cursor.js";
import { LEAVES, type Leaf } from "./leaves.js";

/** How to convert a property's single values: as leaves, or as models. Throws for a type that OCI has no JSON for. */
export function valueKind(field: DescField): Leaf | DescMessage {
  const kind = LEAVES.get(field.message?.typeName ?? field.scalar) ?? field.message;
  if (
    kind === undefined ||
    field.oneof ||
    (field.fieldKind === "map" && field.mapKey !== ScalarType.STRING)
  ) {
    throw new FieldwiseError("INVALID_ARGUMENT", `${field} has a type that an OCI model cannot hold`);
  }
  return kind;
}

/** Converts a property's value, or each element if it is a list or a map. The shape is the same both ways. */
export function convertEach<T>(
  field: DescField,
  value: unknown,
  cursor: JsonCursor,
  convert: (element: unknown) => T,
): T | T[] | Record<string, T> {
  if (field.fieldKind === "list") {
    if (!Array.isArray(value)) return cursor.expected("an array", value);
    return Array.from(value, (element, index) => cursor.at(index, () => convert(element)));
  }
  if (field.fieldKind === "map") {
    if (!isObject(value)) return cursor.expected("an object", value);
    return Object.fromEntries(
      Object.entries(value).map(([key, element]) => [key, cursor.at(key, () => convert(element))]),
    );
  }
  return convert(value);
}
