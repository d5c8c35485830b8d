import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

/** The same message with its fields in falling order of number, at every depth. A map's key stays before its value. */
export function reorder(schema: DescMessage, bytes: Uint8Array): Uint8Array {
  return rewrite(bytes, -1, (number, value) => {
    const field = schema.fields.find((candidate) => candidate.number === number);
    const message = field?.message;
    if (message === undefined) return value;
    if (field?.fieldKind !== "map") return reorder(message, value);
    return rewrite(value, 1, (part, inner) => (part === 2 ? reorder(message, inner) : inner));
  });
}

/** Sorts fields by number, and passes each length-delimited value through `change`. */
function rewrite(
  bytes: Uint8Array,
  direction: 1 | -1,
  change: (number: number, value: Uint8Array) => Uint8Array,
): Uint8Array {
  const fields: { number: number; bytes: Uint8Array }[] = [];
  for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
    const [number, wireType] = reader.tag();
    const writer = new BinaryWriter().tag(number, wireType);
    if (wireType === WireType.LengthDelimited) writer.bytes(change(number, reader.bytes()));
    else writer.raw(reader.skip(wireType, number));
    fields.push({ number, bytes: writer.finish() });
  }
  return Buffer.concat(fields.sort((a, b) => direction * (a.number - b.number)).map((field) => field.bytes));
}
