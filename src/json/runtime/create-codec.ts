import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { getTextEncoding } from "@bufbuild/protobuf/wire";
import { FieldwiseError } from "../../core/index.js";
import {
  checkVersion,
  decodeLeniently,
  decodeUtf8,
  describe,
  isBytes,
  MAX_TEXT_BYTES,
  type Unchecked,
} from "../../wire/runtime/index.js";
import type { JsonCodec, JsonReadOptions, JsonWriteOptions } from "../codec.js";
import { Fault, readError, writeError } from "./fault.js";
import { Reader } from "./read/reader.js";
import { readMessage } from "./read/reflective.js";
import { indent } from "./write/indent.js";
import { Writer } from "./write/writer.js";

type Read<Shape> = (reader: Reader) => Shape;
type Write = (writer: Writer, message: Unchecked) => void;

/** A codec also carries its generated functions, for the generated code in other files. */
interface GeneratedCodec<Desc extends DescMessage> extends JsonCodec<Desc> {
  readonly $read: Read<MessageShape<Desc>>;
  readonly $write: Write;
}

/** The function that reads the messages of another file's codec. */
export function readerOf<Desc extends DescMessage>(codec: JsonCodec<Desc>): Read<MessageShape<Desc>> {
  return (codec as GeneratedCodec<Desc>).$read;
}

/** The function that writes the messages of another file's codec. */
export function writerOf<Desc extends DescMessage>(codec: JsonCodec<Desc>): Write {
  return (codec as GeneratedCodec<Desc>).$write;
}

/** Puts a codec together, for generated code. `version` is that of the contract it was generated for. */
export function createJsonCodec<Desc extends DescMessage>(
  version: number,
  schema: Desc,
  $read: Read<MessageShape<Desc>>,
  $write: Write,
): JsonCodec<Desc> {
  checkVersion(version, schema);
  const codec: GeneratedCodec<Desc> = {
    schema,
    $read,
    $write,
    fromJsonString: (text, options) => readText(schema, $read, checkText(text), undefined, objectOf(options)),
    fromJsonBytes: (bytes, options) =>
      readText(schema, $read, textOf(schema, bytes), bytes, objectOf(options)),
    toJsonString: (message, options) => writeText(schema, $write, message, objectOf(options), asText),
    toJsonBytes: (message, options) => writeText(schema, $write, message, objectOf(options), asUtf8),
  };
  return codec;
}

/** Reads a message that has no generated codec. The result and the errors are the same as with one. */
export function readJson<Desc extends DescMessage>(
  schema: Desc,
  text: string,
  options?: JsonReadOptions,
): MessageShape<Desc> {
  return readText(schema, (r) => readMessage(r, schema) as MessageShape<Desc>, text, undefined, options);
}

// Shared by all codecs while no call is using them. A call made during another, say by a getter, gets its own.
let idleReader: Reader | undefined = /*@__PURE__*/ new Reader();
let idleWriter: Writer | undefined = /*@__PURE__*/ new Writer();

function readText<Shape>(
  schema: DescMessage,
  read: Read<Shape>,
  text: string,
  utf8: Uint8Array | undefined,
  options: JsonReadOptions | undefined,
): Shape {
  const isNested = idleReader === undefined;
  const reader = idleReader ?? new Reader();
  idleReader = undefined;
  try {
    reader.configure(options);
    reader.load(text, utf8, isNested);
    const message = read(reader);
    reader.finish();
    return message;
  } catch (error) {
    throw error instanceof Fault
      ? readError(error, schema, text, reader.charactersBefore(error.offset))
      : error;
  } finally {
    reader.release();
    if (!isNested) idleReader = reader;
  }
}

function writeText<Result>(
  schema: DescMessage,
  write: Write,
  message: unknown,
  options: JsonWriteOptions | undefined,
  deliver: (writer: Writer) => Result,
): Result {
  const isNested = idleWriter === undefined;
  const writer = idleWriter ?? new Writer();
  idleWriter = undefined;
  try {
    if (isNested) writer.isolate();
    const spaces = options?.prettySpaces ?? 0;
    writer.configure(options, deliver === asText && spaces < 1);
    write(writer, message);
    if (spaces >= 1) indent(writer, spaces);
    return deliver(writer);
  } catch (error) {
    throw error instanceof Fault ? writeError(error, schema, writer.textBetween(0, error.offset)) : error;
  } finally {
    writer.release();
    if (!isNested) idleWriter = writer;
  }
}

const asText = (writer: Writer): string => writer.toText();
const asUtf8 = (writer: Writer): Uint8Array<ArrayBuffer> => writer.toUtf8();

function objectOf<Options extends object>(options: Options | number | undefined): Options | undefined {
  return typeof options === "number" ? undefined : options;
}

function checkText(text: unknown): string {
  if (typeof text === "string") return text;
  throw new FieldwiseError("INVALID_ARGUMENT", `Expected a string of JSON, got ${describe(text)}.`);
}

function textOf(schema: DescMessage, bytes: unknown): string {
  if (!isBytes(bytes)) {
    throw new FieldwiseError("INVALID_ARGUMENT", `Expected a Uint8Array of JSON, got ${describe(bytes)}.`);
  }
  if (bytes.length > MAX_TEXT_BYTES) {
    throw readError(
      new Fault("LIMIT_EXCEEDED", `the text has more than ${MAX_TEXT_BYTES} bytes`, 0),
      schema,
      "",
      0,
    );
  }
  const text = decodeUtf8(bytes);
  if (text !== undefined) return text;
  // A lenient decoder replaces what is not UTF-8, so the fault lies where its text first differs from the bytes.
  const lenient = decodeLeniently(bytes);
  const valid = getTextEncoding().encodeUtf8(lenient);
  const offset = valid.findIndex((byte, index) => byte !== bytes[index]);
  const fault = new Fault("MALFORMED_TEXT", "the text is not UTF-8", offset);
  throw readError(fault, schema, lenient, decodeLeniently(valid.subarray(0, offset + 1)).length - 1);
}
