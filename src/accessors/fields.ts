import {
  type DescField,
  type DescMessage,
  isFieldSet,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";
import {
  isReflectList,
  isReflectMap,
  isReflectMessage,
  type Path,
  pathToString,
  type ReflectMessage,
  reflect,
} from "@bufbuild/protobuf/reflect";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { FieldwiseError } from "../error.js";
import { MAX_DEPTH } from "../limits.js";
import type { MapKey } from "./map.js";
import { assertType, fieldValue, type NameOf, noSuch, property } from "./property.js";

/** A string field as UTF-8. An unset one gives no bytes, or those of its declared default. */
export function getStringBytes<M extends Message>(
  message: M,
  name: NameOf<M, string | undefined>,
): Uint8Array {
  const text = property(message, name) ?? "";
  if (typeof text !== "string") throw noSuch("string field", name, message.$typeName);
  return new TextEncoder().encode(text);
}

/** The fields that are set, in the order of their numbers, with their values as protobuf-es holds them. */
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

/**
 * The paths of the proto2 `required` (in editions, LEGACY_REQUIRED) fields that are not set, at any
 * depth. The REQUIRED field behavior is another matter, which `prepareCreate` checks.
 */
export function findInitializationErrors<Desc extends DescMessage>(
  schema: Desc,
  message: MessageShape<Desc>,
): string[] {
  assertType(schema, message);
  const missing: string[] = [];
  const path: Path = [];

  function visit(parent: ReflectMessage, depth: number): void {
    if (depth > MAX_DEPTH) {
      throw new FieldwiseError("LIMIT_EXCEEDED", `messages nest deeper than ${MAX_DEPTH}, or form a cycle`);
    }
    for (const field of parent.fields) {
      path.push(field);
      if (!parent.isSet(field)) {
        if (field.presence === FeatureSet_FieldPresence.LEGACY_REQUIRED) missing.push(pathToString(path));
      } else if (field.message !== undefined && field.message.typeName !== "google.protobuf.Struct") {
        descend(parent.get(field), depth);
      }
      path.pop();
    }
  }

  function descend(value: unknown, depth: number): void {
    if (isReflectMessage(value)) visit(value, depth + 1);
    if (!isReflectList(value) && !isReflectMap(value)) return;
    for (const [key, element] of value.entries()) {
      path.push(
        isReflectList(value)
          ? { kind: "list_sub", index: Number(key) }
          : { kind: "map_sub", key: key as MapKey },
      );
      descend(element, depth);
      path.pop();
    }
  }

  visit(reflect(schema, message), 1);
  return missing;
}
