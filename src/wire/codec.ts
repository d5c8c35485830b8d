import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { FieldwiseError, shorten } from "../core/index.js";
import { Fault } from "./fault.js";
import { locate } from "./locate.js";
import { describe, isBytes } from "./message.js";
import { Reader } from "./reader.js";
import { CONTRACT_VERSION } from "./version.js";
import { Writer } from "./writer.js";

/** Converts one type of message to and from the binary format. Its functions need no `this`. */
export interface Codec<Desc extends DescMessage = DescMessage> {
  readonly schema: Desc;
  /**
   * Encodes a message, into an array that has its buffer to itself.
   * Throws a `FieldwiseError` for a value that its field cannot hold, and for nesting past 100 messages.
   */
  toBinary(message: MessageShape<Desc>): Uint8Array<ArrayBuffer>;
  /**
   * Decodes a message, which shares no memory with `bytes`.
   * Throws a `FieldwiseError` for malformed bytes, and for nesting past 100 messages.
   */
  fromBinary(bytes: Uint8Array): MessageShape<Desc>;
  /** For generated code in other files. */
  $read(reader: Reader, end: number, into?: MessageShape<Desc>): MessageShape<Desc>;
  /** For generated code in other files. */
  $write(writer: Writer, message: MessageShape<Desc> | undefined): void;
}

// Shared by all codecs while no call is using them. A call made during another, say by a getter, gets its own.
let idleReader: Reader | undefined;
let idleWriter: Writer | undefined;

/** Puts a codec together, for generated code. `version` is that of the contract it was generated for. */
export function createCodec<Desc extends DescMessage>(
  version: number,
  schema: Desc,
  $read: Codec<Desc>["$read"],
  $write: Codec<Desc>["$write"],
): Codec<Desc> {
  if (version !== CONTRACT_VERSION) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `The codec for ${schema.typeName} was generated for version ${version} of fieldwise/wire, and this is ` +
        `version ${CONTRACT_VERSION}. Generate it again with the installed protoc-gen-fieldwise.`,
    );
  }
  return {
    schema,
    $read,
    $write,
    toBinary(message) {
      const writer = idleWriter ?? new Writer();
      idleWriter = undefined;
      try {
        $write(writer, message);
        return writer.result();
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        // A fault at 0 is the whole message's. If that is too large, its lengths cannot be filled in.
        throw explain(error, schema, error.offset === 0 ? new Uint8Array() : writer.remains());
      } finally {
        writer.reset();
        idleWriter = writer;
      }
    },
    fromBinary(bytes) {
      if (!isBytes(bytes)) {
        throw new FieldwiseError(
          "INVALID_ARGUMENT",
          `Expected a Uint8Array to decode, got ${describe(bytes)}.`,
        );
      }
      const reader = idleReader ?? new Reader();
      idleReader = undefined;
      try {
        reader.load(bytes);
        return $read(reader, bytes.length);
      } catch (error) {
        throw error instanceof Fault ? explain(error, schema, bytes, error.offset) : error;
      } finally {
        reader.release();
        idleReader = reader;
      }
    },
  };
}

/** `offset` is for decoding. When encoding, the fault lies where the bytes end. */
function explain(fault: Fault, schema: DescMessage, bytes: Uint8Array, offset?: number): FieldwiseError {
  const steps = locate(schema, bytes, offset ?? bytes.length);
  const path = steps.concat(fault.oneof ?? []).join(".");
  const action = `${offset === undefined ? "encode" : "decode"} ${schema.typeName}`;
  const place = `${path && ` at ${shorten(path, 200)}`}${offset === undefined ? "" : ` (byte ${offset})`}`;
  return new FieldwiseError(fault.code, `Cannot ${action}${place}: ${fault.problem}.`, { path, offset });
}
