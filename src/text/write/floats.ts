import { type DescField, ScalarType } from "@bufbuild/protobuf";
import type { ReflectMessage } from "@bufbuild/protobuf/reflect";

/** Makes each `float` of a message print as 0.1 rather than 0.10000000149011612. At 32 bits, nothing changes. */
export function shortenFloats(message: ReflectMessage): void {
  for (const field of message.fields) {
    if (field.scalar === ScalarType.FLOAT && message.isSet(field)) shortenField(message, field);
  }
}

function shortenField(message: ReflectMessage, field: DescField): void {
  if (field.fieldKind === "list") {
    const list = message.get(field);
    for (const [index, value] of list.entries()) list.set(index, shortest(value));
  } else if (field.fieldKind === "map") {
    const map = message.get(field);
    for (const [key, value] of map) map.set(key, shortest(value));
  } else {
    message.set(field, shortest(message.get(field)));
  }
}

function shortest(value: unknown): number {
  const float = Math.fround(Number(value));
  for (let digits = 6; digits <= 9; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Object.is(Math.fround(candidate), float)) return candidate;
  }
  return float;
}
