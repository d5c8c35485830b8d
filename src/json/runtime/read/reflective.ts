// Reads by descriptor what no generated function is at hand for: the contents of an Any, and extensions.
import {
  create,
  type DescExtension,
  type DescField,
  type DescMessage,
  type Message,
  setExtension,
  toBinary,
} from "@bufbuild/protobuf";
import { type Any, isWrapperDesc } from "@bufbuild/protobuf/wkt";
import {
  extensionCarrier,
  holdsJson,
  holdsLongAsString,
  typeNameInUrl,
  unboxedField,
} from "../../../schema/index.js";
import { NO_BYTES } from "../../../wire/runtime/index.js";
import { hasOwnForm, methodFor, type SpecialType, specialType } from "../methods.js";
import { enumNames, keysOf, takesNull } from "../names.js";
import { PROTO_KEY_PROBLEM, wouldDropProtoKey } from "../proto-key.js";
import type { Reader } from "./reader.js";
import {
  readDuration,
  readFieldMask,
  readJsonObject,
  readListValue,
  readStruct,
  readTimestamp,
  readValue,
} from "./well-known.js";

const READERS: Record<SpecialType, (r: Reader) => Message> = {
  Any: readAny,
  Duration: readDuration,
  FieldMask: readFieldMask,
  ListValue: readListValue,
  Struct: readStruct,
  Timestamp: readTimestamp,
  Value: readValue,
};

/** Reads a message of any type. */
export function readMessage(r: Reader, schema: DescMessage): Message {
  const special = specialType(schema);
  if (special !== undefined) return READERS[special](r);
  const message: Message & Record<string, unknown> = create(schema);
  if (isWrapperDesc(schema)) return Object.assign(message, { value: readItem(r, schema.fields[0]) });
  for (let key = r.first(keysOf(schema)); key; key = r.next(key)) {
    const field = schema.fields[key.index];
    if (field === undefined) readExtension(r, message);
    else if (field.fieldKind === "map") {
      r.map(key, message[field.localName] as Record<string, unknown>, () => readItem(r, field));
    } else {
      const value = readField(r, field);
      if (value === undefined) continue;
      if (field.oneof === undefined) message[field.localName] = value;
      else message[field.oneof.localName] = { case: field.localName, value };
    }
  }
  return message;
}

/** Reads the extension whose key the reader has found. */
export function readExtension(r: Reader, message: Message): void {
  const extension = r.extension as DescExtension;
  const { field } = extensionCarrier(extension);
  const start = r.pos;
  const value = !takesNull(field) && r.null() ? undefined : readField(r, field);
  if (value !== undefined) encoded(r, start, () => setExtension(message, extension, value));
}

/** Reads a singular field or a list. It gives nothing for an enum name that is skipped. */
function readField(r: Reader, field: DescField): unknown {
  if (field.fieldKind !== "list") return readItem(r, unboxedField(field) ?? field);
  const items: unknown[] = [];
  for (let more = r.openList(); more; more = r.nextElement()) items.push(readItem(r, field));
  return items.filter((item) => item !== undefined);
}

function readItem(r: Reader, field: DescField): unknown {
  if (field.enum !== undefined) return r.enum({ enum: enumNames(field.enum) });
  if (field.message !== undefined)
    return holdsJson(field) ? readJsonObject(r) : readMessage(r, field.message);
  const value = r[methodFor(field.scalar)]();
  return holdsLongAsString(field) ? `${value}` : value;
}

/** Reads an Any, whose type must be in the registry. */
export function readAny(r: Reader): Any {
  const start = r.pos;
  const schema = r.lookAhead(() => findPackedType(r));
  if (schema === undefined) {
    r.skip();
    return { $typeName: "google.protobuf.Any", typeUrl: "", value: NO_BYTES };
  }
  r.descend();
  // Go and older versions of protobuf-es give an Empty a "value" too. Other runtimes give it none.
  const isWrapped = hasOwnForm(schema) || (isEmpty(schema) && !r.ignoresUnknown);
  const message = isWrapped ? readWrapped(r, schema) : r.packed(() => readMessage(r, schema));
  r.ascend();
  const value = encoded(r, start, () => toBinary(schema, message));
  // Like protobuf-es, this gives every type the standard prefix.
  return { $typeName: "google.protobuf.Any", typeUrl: `type.googleapis.com/${schema.typeName}`, value };
}

/** The type that `@type` names, which may come after the fields. An empty object has none. */
function findPackedType(r: Reader): DescMessage | undefined {
  const start = r.pos;
  if (!r.openObject()) return undefined;
  while (r.name() !== "@type") {
    r.skip();
    if (!r.nextMember()) r.fail('an Any needs an "@type"', start);
  }
  const { pos } = r;
  return r.registry?.getMessage(typeNameInUrl(r.string())) ?? r.fail("the type is not in the registry", pos);
}

/** Reads `{ "@type": …, "value": … }`, in which an Any holds a type that has a JSON form of its own. */
function readWrapped(r: Reader, schema: DescMessage): Message {
  const start = r.pos;
  const names = new Set<string>();
  let message: Message | undefined;
  for (let more = r.openObject(); more; more = r.nextMember()) {
    const { pos } = r;
    const name = r.name();
    if (names.size === names.add(name).size) r.duplicate(pos);
    if (name === "value") message = readMessage(r, schema);
    else if (name === "@type" || r.ignoresUnknown) r.skip();
    else r.fail(`an Any of ${schema.typeName} has just "@type" and "value"`, pos);
  }
  if (isEmpty(schema)) return create(schema);
  return message ?? r.fail(`an Any of ${schema.typeName} needs a "value"`, start);
}

const isEmpty = ({ typeName }: DescMessage): boolean => typeName === "google.protobuf.Empty";

/** Both an Any and an extension are held in binary form, which the stock encoder refuses for one reason only. */
function encoded<Result>(r: Reader, start: number, encode: () => Result): Result {
  if (wouldDropProtoKey(r.bytes.subarray(start, r.pos), "json")) r.fail(PROTO_KEY_PROBLEM, start);
  try {
    return encode();
  } catch {
    return r.fail("a required field is not set", start);
  }
}
