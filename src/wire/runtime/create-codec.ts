import { create, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import { FieldwiseError, shorten } from "../../core/index.js";
import type { Codec } from "../codec.js";
import { Fault } from "./fault.js";
import { locate } from "./locate.js";
import { describe, isBytes, isRecord } from "./message.js";
import { Reader } from "./reader.js";
import { checkVersion } from "./version.js";
import { Writer } from "./writer.js";

/** A generated function that decodes a message. */
type Read<Shape> = (reader: Reader, end: number, into?: Shape) => Shape;
/** A generated function that encodes a message. */
type Write<Shape> = (writer: Writer, message: Shape | undefined) => void;

/** A codec also carries its generated functions, for the generated code in other files. */
interface GeneratedCodec<Desc extends DescMessage> extends Codec<Desc> {
  readonly $read: Read<MessageShape<Desc>>;
  readonly $write: Write<MessageShape<Desc>>;
}

/** The function that decodes the messages of another file's codec. */
export function readerOf<Desc extends DescMessage>(codec: Codec<Desc>): Read<MessageShape<Desc>> {
  return (codec as GeneratedCodec<Desc>).$read;
}

/** The function that encodes the messages of another file's codec. */
export function writerOf<Desc extends DescMessage>(codec: Codec<Desc>): Write<MessageShape<Desc>> {
  return (codec as GeneratedCodec<Desc>).$write;
}

// Shared by all codecs while no call is using them. A call made during another, say by a getter, gets its own.
let idleReader: Reader | undefined;
let idleWriter: Writer | undefined;

/** Puts a codec together, for generated code. `version` is that of the contract it was generated for. */
export function createCodec<Desc extends DescMessage>(
  version: number,
  schema: Desc,
  $read: Read<MessageShape<Desc>>,
  $write: Write<MessageShape<Desc>>,
): Codec<Desc> {
  checkVersion(version, schema);
  const codec: GeneratedCodec<Desc> = {
    schema,
    $read,
    $write,
    toBinary(message) {
      const writer = idleWriter ?? new Writer();
      idleWriter = undefined;
      try {
        $write(
          writer,
          isRecord(message) && message.$typeName === undefined ? create(schema, message) : (message as never),
        );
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
    fromBinary(bytes, options) {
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
        if (typeof options === "object") reader.limit(options.maxMessages);
        return $read(reader, bytes.length);
      } catch (error) {
        throw error instanceof Fault ? explain(error, schema, bytes, error.offset) : error;
      } finally {
        reader.release();
        idleReader = reader;
      }
    },
  };
  return codec;
}

/** `offset` is for decoding. When encoding, the fault lies where the bytes end. */
function explain(fault: Fault, schema: DescMessage, bytes: Uint8Array, offset?: number): FieldwiseError {
  const steps = locate(schema, bytes, offset ?? bytes.length);
  const path = steps.concat(fault.oneof ?? []).join(".");
  const action = `${offset === undefined ? "encode" : "decode"} ${schema.typeName}`;
  const place = `${path && ` at ${shorten(path, 200)}`}${offset === undefined ? "" : ` (byte ${offset})`}`;
  return new FieldwiseError(fault.code, `Cannot ${action}${place}: ${fault.problem}.`, { path, offset });
}
