import { create, type DescField, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import { quote } from "../../core/index.js";
import { copyObject } from "./leaves.js";
import { isObject, Location } from "./location.js";
import { modelOf } from "./model.js";
import { convertEach, valueKind } from "./property.js";
import { raw } from "./raw.js";

/**
 * Reads parsed JSON from OCI's REST API, from the `oci` CLI (with or without its `data` wrapper), or an object
 * from the SDK. Unknown types and properties are kept. Required properties are not checked: `defineResource`
 * does that. Throws MALFORMED_TEXT, with a `path` in the input's own spelling, for what does not fit.
 *
 * @example
 * const fleet = fromOciJson(FleetSchema, await response.json());
 */
export function fromOciJson<Desc extends DescMessage>(schema: Desc, json: unknown): MessageShape<Desc> {
  return readDocument(schema, json, (model, location) => readModel(schema, model, location));
}

/** Calls `read` with a document's model: the document itself, or what is in the CLI's wrapper. */
export function readDocument<T>(
  schema: DescMessage,
  json: unknown,
  read: (model: unknown, location: Location) => T,
): T {
  const location = new Location("MALFORMED_TEXT");
  return isObject(json) && json.data !== undefined && isCliWrapper(schema, Object.keys(json))
    ? location.at("data", () => read(json.data, location))
    : read(json, location);
}

/** Whether an object with these keys is the CLI's wrapper. A model may gain a `data`, so it must have nothing of the model. */
export function isCliWrapper(schema: DescMessage, keys: readonly string[]): boolean {
  const model = modelOf(schema);
  const belongs = (key: string): boolean =>
    key === "type" || (model.kind === "object" && model.bySpelling.has(key));
  return keys.includes("data") && !keys.some(belongs);
}

function readModel<Desc extends DescMessage>(
  schema: Desc,
  json: unknown,
  location: Location,
  selectedType?: string,
): MessageShape<Desc> {
  const model = modelOf(schema);
  if (!isObject(json)) return location.expected("an object", json);
  const message = create(schema);
  const fields = raw(message);

  if (model.kind === "union") {
    const type = readType(json, location, model.subtypes.keys());
    const member = model.subtypes.get(type);
    fields.type = member
      ? { case: member.localName, value: readModel(member.message, json, location, type) }
      : { case: "unrecognizedType", value: copyObject(json, location) };
    return message;
  }

  const type = selectedType ?? model.type;
  if (type !== undefined && json.type !== type)
    location.at("type", () => location.expected(quote(type), json.type));
  const spellings = new Map<DescField, string>();
  const unrecognized: [string, unknown][] = [];
  for (const [key, value] of Object.entries(json)) {
    if (value === null || value === undefined || (key === "type" && type !== undefined)) continue;
    const field = model.bySpelling.get(key);
    if (field === undefined) {
      unrecognized.push([key, value]);
      continue;
    }
    fields[field.localName] = location.at(key, () => {
      const earlier = spellings.get(field);
      return earlier
        ? location.fail(`already given as ${quote(earlier)}`)
        : readProperty(field, value, location);
    });
    spellings.set(field, key);
  }
  if (unrecognized.length > 0)
    fields.unrecognizedProperties = copyObject(Object.fromEntries(unrecognized), location);
  return message;
}

function readProperty(field: DescField, json: unknown, location: Location): unknown {
  const kind = valueKind(field);
  return convertEach(field, json, location, (element) =>
    "read" in kind ? kind.read(element, location) : readModel(kind, element, location),
  );
}

/** The `type` of an object of a union. `known` is for the error. */
export function readType(
  { type }: Record<string, unknown>,
  location: Location,
  known: Iterable<string>,
): string {
  if (typeof type === "string") return type;
  return location.at("type", () => location.expected(`a type such as ${[...known].join(" or ")}`, type));
}
