// How each kind of field looks in a protobuf-es message.
import { type DescField, ScalarType } from "@bufbuild/protobuf";
import { holdsJson, holdsLongAsString, isLong, unboxedField } from "../schema/index.js";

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
  return holdsLongAsString(field);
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
