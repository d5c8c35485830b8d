// How each kind of field looks on the wire and in a protobuf-es message.
import { type DescField, type DescMessage, type DescOneof, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { holdsJson, unboxedField } from "../../schema/index.js";

/** The wire type of a value that is preceded by its length. */
export const LENGTH_DELIMITED = 2;
const START_GROUP = 3;

/** A field, a map's key or a map's value: anything that has a number and holds one type. */
export type Slot = Pick<DescField, "number" | "scalar" | "enum" | "message"> & {
  /** The field that this is, or is part of. */
  readonly field: DescField;
};

/** The slot of a singular field's value, or of a list's elements. */
export function slotOf(field: DescField): Slot {
  return { field, number: field.number, scalar: field.scalar, enum: field.enum, message: field.message };
}

/** The slots of a map's entries. */
export function entrySlots(field: DescField & { fieldKind: "map" }): [key: Slot, value: Slot] {
  return [
    { field, number: 1, scalar: field.mapKey, enum: undefined, message: undefined },
    { ...slotOf(field), number: 2 },
  ];
}

/** The name of the reader's and the writer's method for a scalar. An enum is written as an int32. */
export function methodOf({ scalar = ScalarType.INT32 }: Slot): string {
  return ScalarType[scalar].toLowerCase();
}

/** Whether a message is framed by two tags, and not by a length. */
export function isGroup({ field }: Slot): boolean {
  return field.fieldKind !== "map" && "delimitedEncoding" in field && field.delimitedEncoding;
}

/** Whether a 64-bit integer is held as a string. */
export function isDecimal({ field }: Slot): boolean {
  return "longAsString" in field && field.longAsString && isLong(field.scalar);
}

/** Whether a string may hold bytes that are not UTF-8, as in proto2. */
export function isUnchecked({ scalar, field }: Slot): boolean {
  return scalar === ScalarType.STRING && !field.utf8Validation;
}

/** Whether a scalar is a 64-bit integer. */
export function isLong(scalar: ScalarType | undefined): boolean {
  return scalar !== undefined && ScalarType[scalar].endsWith("64");
}

/** Whether a Struct is held as plain JSON. */
export function isJson({ message, field }: Slot): boolean {
  return message !== undefined && holdsJson(field);
}

/** The `value` field of a wrapper that is held as its bare value. */
export function unboxed({ message, field }: Slot): DescField | undefined {
  return message && unboxedField(field);
}

/** The tag of a slot, or with `wireType` the tag of a packed list or a map entry. */
export function tagOf(slot: Slot, wireType = wireTypeOf(slot)): number {
  return slot.number * 8 + wireType;
}

function wireTypeOf(slot: Slot): number {
  if (slot.message !== undefined) return isGroup(slot) ? START_GROUP : LENGTH_DELIMITED;
  const method = methodOf(slot);
  if (method === "string" || method === "bytes") return LENGTH_DELIMITED;
  return { 0: 0, 4: 5, 8: 1 }[widthOf(slot)];
}

/** How many bytes a number takes, or 0 for a varint. */
export function widthOf(slot: Slot): 0 | 4 | 8 {
  const method = methodOf(slot);
  if (method === "double" || method.endsWith("fixed64")) return 8;
  return method === "float" || method.endsWith("fixed32") ? 4 : 0;
}

/** Whether a list's elements may come packed. */
export function isPackable(slot: Slot): boolean {
  return slot.message === undefined && wireTypeOf(slot) !== LENGTH_DELIMITED;
}

/** The literal for the zero value of an enum, or of a scalar other than `bytes`. */
export function zeroOf(slot: Slot): string {
  if (slot.enum !== undefined) return `${slot.enum.values[0]?.number}`;
  if (isLong(slot.scalar)) return isDecimal(slot) ? '"0"' : "0n";
  if (slot.scalar === ScalarType.STRING) return '""';
  return slot.scalar === ScalarType.BOOL ? "false" : "0";
}

/** Whether a singular field tells "unset" from its zero value. */
export function hasPresence(field: DescField): boolean {
  return field.presence !== FeatureSet_FieldPresence.IMPLICIT;
}

/** Whether protobuf-es keeps the message's defaults on a prototype. */
export function hasPrototype({ file, fields }: DescMessage): boolean {
  if (file.proto.syntax !== "editions") return file.proto.syntax !== "proto3";
  return fields.some((field) => hasPresence(field) && field.fieldKind !== "message" && !field.oneof);
}

/** Whether reading the field's property may give a value although the field is not set. */
export function isInherited(field: DescField): boolean {
  return (field.fieldKind !== "message" && hasPrototype(field.parent)) || field.localName in Object.prototype;
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** A string literal. */
export function literal(text: string): string {
  return JSON.stringify(text);
}

/** A member as a key in an object literal. */
export function keyOf({ localName }: DescField | DescOneof): string {
  return IDENTIFIER.test(localName) ? localName : literal(localName);
}

/** A member as a property of the message `m`. */
export function propertyOf({ localName }: DescField | DescOneof): string {
  return IDENTIFIER.test(localName) ? `m.${localName}` : `m[${literal(localName)}]`;
}
