// Connect has no option for a serializer, but it can carry bytes unread, as a gRPC proxy does. It is given a method
// whose messages have no fields, and the real message travels as their unknown fields.
import {
  type BinaryReadOptions,
  type BinaryWriteOptions,
  type DescMethod,
  type Message,
  toBinary,
  type UnknownField,
} from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { FieldwiseError } from "../core/index.js";
import { codecsByMethod, type MethodCodecs } from "../service/index.js";
import type { ServiceCodecs } from "../wire/index.js";

/** A method that has codecs, and the stand-in that Connect gets for it. */
export interface Route extends MethodCodecs {
  readonly method: DescMethod;
  readonly carrier: DescMethod;
}

/** The routes for some tables, each under its method and under its carrier. */
export function routesOf(
  tables: readonly ServiceCodecs[],
  input: DescMethod["input"] = EmptySchema,
): Map<DescMethod, Route> {
  const routes = new Map<DescMethod, Route>();
  for (const [method, codecs] of codecsByMethod(tables)) {
    const route = { ...codecs, method, carrier: { ...method, input, output: EmptySchema } };
    routes.set(method, route).set(route.carrier, route);
  }
  return routes;
}

/**
 * An encoded message as one unknown field, which has the first tag and all the bytes after it. That encodes to the
 * same bytes, and saves splitting them into fields.
 */
export function asUnknownFields(bytes: Uint8Array): UnknownField[] {
  const tag = bytes[0];
  if (tag === undefined) return [];
  // V8 keeps up to 64 bytes inside the array itself. Copying those is cheaper than making a view of them.
  if (bytes.length <= 64 && tag < 0x80) return [{ no: tag >> 3, wireType: tag & 7, data: bytes.slice(1) }];
  const reader = new BinaryReader(bytes);
  const [no, wireType] = reader.tag();
  return [{ no, wireType, data: bytes.subarray(reader.pos) }];
}

/** The encoded message that arrived in a carrier, which is emptied so that its many small parts can be freed. */
export function unload(carrier: Message): Uint8Array {
  const fields = carrier.$unknown ?? [];
  carrier.$unknown = [];
  return (
    originalBytes(fields) ?? toBinary(EmptySchema, { $typeName: EmptySchema.typeName, $unknown: fields })
  );
}

/** protobuf-es keeps unknown fields as views of its input. So the input starts one tag before the first of them. */
function originalBytes(fields: readonly UnknownField[]): Uint8Array | undefined {
  const [first, last] = [fields[0], fields.at(-1)];
  if (first === undefined || last?.data.buffer !== first.data.buffer || first.data.byteOffset === 0)
    return undefined;
  const start = first.data.byteOffset - 1;
  const bytes = new Uint8Array(first.data.buffer, start, last.data.byteOffset + last.data.length - start);
  // That holds only for a tag of one byte. After a longer one this test fails, and the caller encodes the fields
  // again.
  return bytes[0] === first.no * 8 + first.wireType ? bytes : undefined;
}

/** Throws for binary options that the codecs would not follow. */
export function expectDefaultBinaryOptions(
  options: Partial<BinaryReadOptions & BinaryWriteOptions> = {},
): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === true || value === undefined) continue;
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `binaryOptions.${name} cannot be used with codecs: remove one of the two`,
    );
  }
}
