import { statSync } from "node:fs";
import { isatty } from "node:tty";
import type { JsonValue, Message } from "@bufbuild/protobuf";
import { isOciModel } from "../../apis/oci/model.js";
import { toOciJson } from "../../apis/oci/to-json.js";
import { FieldwiseError } from "../../core/index.js";
import {
  hasComments,
  readHeader,
  type TextFormat,
  toJsonValue,
  type WriteOptions,
  writeText,
} from "../../text/index.js";
import { FileError, usageError } from "../errors.js";
import { descriptorAt, readBytes, replaceFile, writeTo } from "../files.js";
import { codecFor } from "../schema/codec.js";
import type { Schema } from "../schema/load.js";
import { type Format, formatOf } from "./format.js";

/** The options of the commands that write a message. */
export interface OutputOptions {
  readonly to?: Format | undefined;
  readonly output?: string | undefined;
  readonly dropUnknown?: boolean | undefined;
}

/** The format that the options ask for, if they do. */
export function outputFormat({ to, output }: OutputOptions): Format | undefined {
  return to ?? (output === undefined ? undefined : formatOf(output));
}

/** Writes a message where the options say, with nothing lost, in their format or else in `fallback`. */
export async function writeMessage(
  message: Message,
  schema: Schema,
  options: OutputOptions,
  fallback: Format,
): Promise<void> {
  const format = outputFormat(options) ?? fallback;
  const content =
    format === "binpb"
      ? codecFor(schema.desc).toBinary(message)
      : writeText(schema.desc, message, writeOptions(format, schema, options));
  await deliver(content, format, schema, options.output);
}

/** A message as protobuf's JSON, or as OCI's for an OCI type, with nothing lost. */
export function asJson(message: Message, schema: Schema, options: OutputOptions): JsonValue {
  return toJsonValue(schema.desc, message, writeOptions("json", schema, options));
}

function writeOptions(
  format: TextFormat,
  { desc, registry }: Schema,
  { dropUnknown }: OutputOptions,
): WriteOptions {
  return {
    format,
    registry,
    dropUnknown,
    decode: (type, bytes) => codecFor(type).fromBinary(bytes),
    toJson: isOciModel(desc) ? toOciJson : undefined,
  };
}

/** Sends content to a file, or else to standard output. */
export async function deliver(
  content: string | Uint8Array,
  format: Format,
  schema: Schema,
  path = "-",
): Promise<void> {
  try {
    const descriptor = descriptorAt(path);
    if (descriptor === undefined) {
      const header = await headerToKeep(path, format, schema);
      await replaceFile(path, header === "" ? content : header + content);
    } else if (format === "binpb" && isatty(descriptor)) {
      usageError("binpb is not for a terminal; pass -o FILE, or use a pipe");
    } else {
      writeTo(descriptor, content);
    }
  } catch (error) {
    throw path === "-" ? error : new FileError(error, { file: path });
  }
}

/** The header of the file that is about to be replaced. Throws if the file has a comment that would be lost. */
async function headerToKeep(path: string, format: Format, { desc }: Schema): Promise<string> {
  const named = formatOf(path);
  const old = named === "yaml" || named === "txtpb" ? named : format;
  if ((old !== "yaml" && old !== "txtpb") || !statSync(path, { throwIfNoEntry: false })?.isFile()) return "";
  const text = new TextDecoder().decode(await readBytes(path)).replace(/\r\n?/g, "\n");
  const { text: comments, typeLine } = readHeader(text, old);
  const isField = desc.fields.some(({ name }) => name === "type");
  const header =
    old !== format ? "" : isField || !typeLine.includes(desc.typeName) ? comments : comments + typeLine;
  if (!hasComments(text.slice(header.length), old)) return header;
  throw new FieldwiseError(
    "INVALID_ARGUMENT",
    "has comments, which would be lost; write to another file with -o, or delete this one first",
  );
}
