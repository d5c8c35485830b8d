// Options are read by number, so they work with whichever copy of Google's files a schema imports.
import type { DescField, DescMessage, UnknownField } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

const FIELD_BEHAVIOR = 1052;
const RESOURCE = 1053;
const RESOURCE_REFERENCE = 1055;

/** The numbers in a field's `google.api.field_behavior` option. */
export function behaviorNumbers(field: DescField): number[] {
  return (field.proto.options?.$unknown ?? []).filter(({ no }) => no === FIELD_BEHAVIOR).flatMap(varints);
}

/** Whether a message has the `google.api.resource` option. */
export function hasResourceOption(message: DescMessage): boolean {
  return hasOption(message, RESOURCE);
}

/** Whether a field has the `google.api.resource_reference` option. */
export function refersToResource(field: DescField): boolean {
  return hasOption(field, RESOURCE_REFERENCE);
}

function hasOption({ proto }: DescMessage | DescField, number: number): boolean {
  return proto.options?.$unknown?.some(({ no }) => no === number) ?? false;
}

function varints({ wireType, data }: UnknownField): number[] {
  const reader = new BinaryReader(data);
  const isPacked = wireType === WireType.LengthDelimited;
  if (isPacked) reader.uint32();
  const values: number[] = [];
  while (reader.pos < reader.len) values.push(reader.int32());
  return values;
}
