// How each kind of field looks in a protobuf-es message.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { holdsJson, unboxedField } from "../schema/index.js";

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

/** Whether a 64-bit integer is held as a string. */
export function isDecimal({ field }: Slot): boolean {
  return "longAsString" in field && field.longAsString && isLong(field.scalar);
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
