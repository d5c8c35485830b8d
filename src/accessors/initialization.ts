import type { DescField, DescMessage, MessageShape } from "@bufbuild/protobuf";
import {
  isReflectList,
  isReflectMap,
  isReflectMessage,
  type Path,
  pathToString,
  type ReflectMessage,
  reflect,
} from "@bufbuild/protobuf/reflect";
import { FieldwiseError, MAX_DEPTH } from "../core/index.js";
import { isLegacyRequired, reachable } from "../schema/index.js";
import type { MapKey } from "./map.js";
import { assertType } from "./property.js";

/**
 * The paths of the proto2 `required` (in editions, LEGACY_REQUIRED) fields that are not set, at any
 * depth. The REQUIRED field behavior is another matter, which `prepareCreate` checks.
 *
 * @example
 * findInitializationErrors(OrderSchema, order); // ["items[1].sku"]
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
    for (const field of fieldsToSearch(parent.desc)) {
      path.push(field);
      if (!parent.isSet(field)) {
        if (isLegacyRequired(field)) missing.push(pathToString(path));
      } else if (field.message !== undefined) {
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

const searches = new WeakMap<DescMessage, readonly DescField[]>();

/** The fields that are required, or lead to one that is. Most schemas have none. */
function fieldsToSearch(desc: DescMessage): readonly DescField[] {
  let fields = searches.get(desc);
  if (fields === undefined) {
    fields = desc.fields.filter(
      (field) => isLegacyRequired(field) || (field.message && holdsRequired(field.message)),
    );
    searches.set(desc, fields);
  }
  return fields;
}

function holdsRequired(desc: DescMessage): boolean {
  return [...reachable([desc])].some(({ fields }) => fields.some(isLegacyRequired));
}
