import {
  type DescField,
  type DescMessage,
  type JsonObject,
  type JsonValue,
  toJson,
} from "@bufbuild/protobuf";
import type { Change } from "../../resource/index.js";

/** A change, with its values in protobuf's JSON. */
export interface JsonChange extends Omit<Change, "field" | "fieldPath"> {
  readonly before: JsonValue | undefined;
  readonly after: JsonValue | undefined;
}

/** Each field's message, cut down to that field so that the stock writer asks for no others. */
const holders = new WeakMap<DescField, DescMessage>();

/** Puts a change's values in protobuf's JSON, in full and with proto names, as paths have them. */
export function changeAsJson(change: Change): JsonChange {
  const { path, kind, redacted, immutable, before, after } = change;
  return { path, kind, before: jsonOf(change, before), after: jsonOf(change, after), redacted, immutable };
}

function jsonOf({ field, path }: Change, value: unknown): JsonValue | undefined {
  if (value === undefined) return undefined;
  const holder = holders.get(field) ?? { ...field.parent, typeName: "Holder", fields: [field] };
  holders.set(field, holder);
  const isElement = path.endsWith("]");
  // A list and a map can both be written from an array.
  const whole = isElement ? [value] : value;
  const property = field.oneof
    ? { [field.oneof.localName]: { case: field.localName, value } }
    : { [field.localName]: whole };
  try {
    const json = (
      toJson(holder, { $typeName: "Holder", ...property }, { useProtoFieldName: true }) as JsonObject
    )[field.name];
    return isElement ? (json as JsonObject)[0] : json;
  } catch {
    // Such as the year 10000, which only binary input can hold. The plan itself is still right.
    return "(a value that has no JSON form)";
  }
}
