// Writes by descriptor what no generated function is at hand for: the contents of an Any, and extensions.
import {
  type DescField,
  type DescMessage,
  fromBinary,
  getExtension,
  isFieldSet,
  type Message,
} from "@bufbuild/protobuf";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import {
  extensionCarrier,
  hasPresence,
  holdsJson,
  isLegacyRequired,
  typeNameInUrl,
  unboxedField,
} from "../../../schema/index.js";
import type { Unchecked } from "../../../wire/runtime/index.js";
import { CLOSE_BRACE, OPEN_BRACE, OPEN_BRACKET } from "../ascii.js";
import { hasOwnForm, methodFor, type SpecialType, specialType } from "../methods.js";
import { enumNames, keysOf } from "../names.js";
import { PROTO_KEY_PROBLEM, wouldDropProtoKey } from "../proto-key.js";
import {
  writeDuration,
  writeFieldMask,
  writeJsonObject,
  writeListValue,
  writeStruct,
  writeTimestamp,
  writeValue,
} from "./well-known.js";
import type { Writer } from "./writer.js";

const WRITERS: Record<SpecialType, (w: Writer, m: Unchecked) => void> = {
  Any: writeAny,
  Duration: writeDuration,
  FieldMask: writeFieldMask,
  ListValue: writeListValue,
  Struct: writeStruct,
  Timestamp: writeTimestamp,
  Value: writeValue,
};

/** Writes an Any, whose type must be in the registry. */
export function writeAny(w: Writer, m: Unchecked): void {
  if (m?.$typeName !== "google.protobuf.Any") w.plain("google.protobuf.Any", m);
  const typeUrl: unknown = m.typeUrl ?? "";
  if (typeof typeUrl !== "string") w.expected("a type URL", typeUrl);
  const bytes = w.toBytes(m.value ?? []);
  w.descend();
  w.open(OPEN_BRACE);
  if (typeUrl !== "" || bytes.length > 0) {
    const schema =
      w.registry?.getMessage(typeNameInUrl(typeUrl)) ?? w.fail("the type of the Any is not in the registry");
    const message = decoded(w, [bytes], () => fromBinary(schema, bytes));
    if (hasOwnForm(schema)) writeMessage(w.name("value"), schema, message);
    else {
      w.descend();
      writeFields(w, schema, message);
      w.ascend();
    }
    w.name("@type").string(typeUrl);
  }
  w.close(CLOSE_BRACE);
  w.ascend();
}

/** Writes the extensions of a message that are in the registry, in the order in which it holds them. */
export function writeExtensions(w: Writer, schema: DescMessage, message: Message): void {
  if (w.registry === undefined || message.$unknown === undefined || message.$typeName === undefined) return;
  for (const number of new Set(message.$unknown.map(({ no }) => no))) {
    const extension = w.registry.getExtensionFor(schema, number);
    if (extension === undefined) continue;
    const parts = message.$unknown.flatMap(({ no, data }) => (no === number ? [data] : []));
    const value: Unchecked = decoded(w, parts, () => getExtension(message, extension));
    if (extension.fieldKind !== "list" || value.length > 0 || w.emitsZeros) {
      writeField(w.name(extension.jsonName), extensionCarrier(extension).field, value);
    }
  }
}

function decoded<Result>(w: Writer, parts: readonly Uint8Array[], decode: () => Result): Result {
  if (parts.some((bytes) => wouldDropProtoKey(bytes, "binary"))) w.fail(PROTO_KEY_PROBLEM);
  try {
    return decode();
  } catch {
    return w.fail("an Any or an extension holds bytes that are not valid for its type");
  }
}

function writeMessage(w: Writer, schema: DescMessage, m: Unchecked): void {
  const special = specialType(schema);
  if (special !== undefined) WRITERS[special](w, m);
  else if (isWrapperDesc(schema)) writeItem(w, schema.fields[0], m.value);
  else {
    w.enter(keysOf(schema));
    writeFields(w, schema, m);
    w.leave();
  }
}

function writeFields(w: Writer, schema: DescMessage, m: Unchecked): void {
  const keys = keysOf(schema);
  const spelled = w.keysIn(keys);
  for (const index of keys.byNumber) {
    const field = schema.fields[index] as DescField;
    const key = spelled[index];
    const { localName, oneof } = field;
    if (oneof !== undefined) {
      const choice = m[oneof.localName];
      if (choice.case === localName) writeItem(w.key(key), field, choice.value);
    } else if (field.fieldKind === "map") w.map(key, m[localName], (_, value) => writeItem(w, field, value));
    else if (isFieldSet(m, field) || (w.emitsZeros && !hasPresence(field)))
      writeField(w.key(key), field, m[localName]);
    else if (isLegacyRequired(field)) w.key(key).expected("a required value", undefined);
  }
  writeExtensions(w, schema, m);
}

/** Writes the value of a singular field or a list. */
function writeField(w: Writer, field: DescField, value: Unchecked): void {
  if (field.fieldKind === "list") {
    w.open(OPEN_BRACKET);
    for (const item of value) writeItem(w, field, item);
    w.endList();
  } else writeItem(w, unboxedField(field) ?? field, value);
}

function writeItem(w: Writer, field: DescField, value: unknown): void {
  if (field.enum !== undefined) w.enum({ enum: enumNames(field.enum) }, value);
  else if (field.message === undefined) w[methodFor(field.scalar)](value);
  else if (holdsJson(field)) writeJsonObject(w, value);
  else writeMessage(w, field.message, value);
}
