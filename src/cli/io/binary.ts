import { isUtf8 } from "node:buffer";
import type { DescMessage, Message, Registry } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import type { Any } from "@bufbuild/protobuf/wkt";
import { FieldwiseError, MAX_DEPTH } from "../../core/index.js";
import { reachable, typeNameInUrl } from "../../schema/index.js";
import { atPath } from "../../text/index.js";
import { decodeText } from "../files.js";
import { codecFor } from "../schema/codec.js";
import type { Schema } from "../schema/load.js";

const ANY = "google.protobuf.Any";
const OPENS_AS_TEXT = /^\s*(?:[#{]|[\w.[\]]+\s*[:{<])/;

/** Reads binary. Unless `allowLoss`, refuses bytes that the message has no room for. */
export function readBinary(bytes: Uint8Array, schema: Schema, allowLoss: boolean): Message {
  let message: Message;
  try {
    message = codecFor(schema.desc).fromBinary(bytes);
  } catch (error) {
    refuseText(bytes);
    throw error;
  }
  // A short text may also happen to parse, as unknown fields.
  if (message.$unknown?.length) refuseText(bytes);
  if (!allowLoss && [...reachable([schema.desc])].some(mayHoldPlain))
    refuseLoss(bytes, schema.desc, schema.registry);
  return message;
}

function refuseText(bytes: Uint8Array): void {
  const text = isUtf8(bytes) ? decodeText(bytes) : "";
  if (!OPENS_AS_TEXT.test(text) || /[^\P{Cc}\s]/u.test(text)) return;
  const format = /^\s*\{/.test(text) ? "json" : "txtpb";
  throw new FieldwiseError("MALFORMED_BYTES", `is text, not binary; pass --from ${format}`);
}

/** protobuf-es holds a Struct as plain JSON and a wrapper as its scalar, which leaves no room for unknown fields. */
function isPlain({ file }: DescMessage): boolean {
  return file.name === "google/protobuf/struct" || file.name === "google/protobuf/wrappers";
}

function mayHoldPlain(desc: DescMessage): boolean {
  return isPlain(desc) || desc.typeName === ANY || desc.proto.extensionRange.length > 0;
}

/** Looks for such unknown fields on the wire, since the decoded message shows no trace of them. */
function refuseLoss(bytes: Uint8Array, root: DescMessage, registry: Registry): void {
  const path: Path = [];

  function refuse(loss: string): never {
    throw new FieldwiseError("INVALID_VALUE", `${loss}; pass --drop-unknown to allow that`);
  }

  function scan(desc: DescMessage, content: Uint8Array): void {
    if (path.length > MAX_DEPTH)
      throw new FieldwiseError("LIMIT_EXCEEDED", `messages nest past the limit of ${MAX_DEPTH}`);
    if (desc.typeName === ANY) {
      const { typeUrl, value } = codecFor(desc).fromBinary(content) as Any;
      const type = registry.getMessage(typeNameInUrl(typeUrl));
      if (type) scan(type, value);
      return;
    }
    if (desc.typeName === "google.protobuf.Value" && content.length === 0)
      refuse("a Value of no kind would become null");
    for (const [number, payload] of records(content)) {
      const field =
        desc.fields.find((each) => each.number === number) ?? registry.getExtensionFor(desc, number);
      if (!field && isPlain(desc)) refuse(`unknown field ${number} of ${desc.name} would be lost`);
      if (!field?.message || !payload) continue;
      path.push(field);
      if (field.fieldKind !== "map") scan(field.message, payload);
      else
        scan(field.message, [...records(payload)].findLast(([part]) => part === 2)?.[1] ?? new Uint8Array());
      path.pop();
    }
  }

  try {
    scan(root, bytes);
  } catch (error) {
    throw atPath(error, path);
  }
}

/** Each field's number, with its content if that could be a message. */
function* records(bytes: Uint8Array): Generator<[number, Uint8Array | undefined]> {
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    if (wireType === WireType.EndGroup) return;
    const content = wireType === WireType.LengthDelimited ? reader.bytes() : reader.skip(wireType, number);
    yield [
      number,
      wireType === WireType.LengthDelimited || wireType === WireType.StartGroup ? content : undefined,
    ];
  }
}
