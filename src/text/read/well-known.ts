// The well-known types that JSON does not write as an object of their fields.
import { type DescField, type DescMessage, toBinary } from "@bufbuild/protobuf";
import { protoSnakeCase, type ReflectMessage } from "@bufbuild/protobuf/reflect";
import { hasCustomJsonRepresentation } from "@bufbuild/protobuf/wkt";
import { quote } from "../../core/index.js";
import { fieldByKey, packedType } from "../fields.js";
import { splitPaths } from "../mask-text.js";
import { expected, fail, isScalar, isTxtpb, type Node } from "../syntax/node.js";
import type { MessageReader } from "./read-message.js";
import { readString, readUntyped } from "./scalars.js";
import { readDuration, readTimestamp } from "./time.js";

/** Whether a type has a JSON form of its own. */
export function hasOwnForm(desc: DescMessage): boolean {
  return desc.typeName.startsWith("google.protobuf.") && hasCustomJsonRepresentation(desc);
}

/** Reads a message for which {@link hasOwnForm} holds. */
export function readWellKnown(reader: MessageReader, target: ReflectMessage, node: Node): void {
  const { desc, message } = target;
  if (desc.name === "Duration") Object.assign(message, readDuration(node));
  else if (desc.name === "Timestamp") Object.assign(message, readTimestamp(node));
  else if (desc.name === "FieldMask") Object.assign(message, { paths: readPaths(node) });
  else if (desc.name === "Any") Object.assign(message, readAny(reader, node));
  else {
    // Struct, ListValue and the wrappers are written as their only field, and Value as the one that is set.
    const field = desc.name === "Value" ? fieldByKey(desc, valueCase(node)) : desc.fields[0];
    reader.field(target, field as DescField, node);
  }
}

function valueCase(node: Node): string {
  if (!isScalar(node)) return node.kind === "list" ? "list_value" : "struct_value";
  const value = readUntyped(node);
  if (value === null) return "null_value";
  return typeof value === "boolean" ? "bool_value" : `${typeof value}_value`;
}

/** JSON writes paths in camelCase. One with an underscore was typed by hand, and is kept. */
function readPaths(node: Node): string[] {
  return splitPaths(readString(node)).map((path) => (path.includes("_") ? path : protoSnakeCase(path)));
}

function readAny(reader: MessageReader, node: Node): object {
  if (node.kind !== "mapping") expected('an object with an "@type"', node);
  if (node.entries.length === 0) return {};
  const [type, repeat] = node.entries.filter(({ key }) => key === "@type");
  if (!type) fail(node, 'an Any needs an "@type"');
  if (repeat && !repeat.merged) fail(repeat, 'duplicate key "@type"');
  const typeUrl = readString(type.value);
  const desc = packedType(typeUrl, reader.registry);
  if (!desc) fail(type.value, `type ${quote(typeUrl, 200)} is not in the schema`);
  const entries = node.entries.filter(({ key }) => key !== "@type");
  const [first, second] = entries;
  // Some runtimes write Empty in the manner of the types with a form of their own.
  const isWrapped =
    hasOwnForm(desc) ||
    isTxtpb(first?.value) ||
    (desc.typeName === "google.protobuf.Empty" && first !== undefined);
  if (isWrapped && (first?.key !== "value" || second))
    fail(node, `an Any of ${desc.name} has just "@type" and "value"`);
  const payload = reader.message(desc, isWrapped && first ? first.value : { ...node, entries });
  return { typeUrl, value: toBinary(desc, payload.message) };
}
