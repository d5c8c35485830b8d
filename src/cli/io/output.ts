import { type JsonValue, type Message, toJson } from "@bufbuild/protobuf";
import { reflect } from "@bufbuild/protobuf/reflect";
import { toText } from "@bufbuild/protobuf/txtpb";
import { isOciModel } from "../../apis/oci/model.js";
import { toOciJson } from "../../apis/oci/to-json.js";
import { printable } from "../../core/index.js";
import { printJson, printYaml, refuseLosses, shortenFloats, type Target, walk } from "../../text/index.js";
import { FileError, usageError } from "../errors.js";
import { codecFor } from "../schema/codec.js";
import type { Schema } from "../schema/load.js";
import { replaceFile } from "./files.js";
import { type Format, formatOf } from "./format.js";

/** The options of the commands that write a message. */
export interface OutputOptions {
  readonly to?: Format;
  readonly output?: string;
  readonly dropUnknown?: boolean;
}

/** The format that the options ask for, if they do. */
export function outputFormat({ to, output }: OutputOptions): Format | undefined {
  return to ?? (output === undefined ? undefined : formatOf(output));
}

/** A message in a format, with nothing lost. */
export function encode(
  message: Message,
  format: Format,
  schema: Schema,
  options: OutputOptions,
): string | Uint8Array {
  const { desc, registry } = schema;
  if (format === "binpb") return codecFor(desc).toBinary(message);
  if (format !== "txtpb")
    return (format === "json" ? printJson : printYaml)(asJson(message, format, schema, options));
  prepare(message, format, schema, options);
  return toText(desc, message, { registry }).replace(/[^\n -~]+/g, printable);
}

/** A message as protobuf's JSON, or as OCI's for an OCI type, with nothing lost. */
export function asJson(
  message: Message,
  format: "json" | "yaml",
  schema: Schema,
  options: OutputOptions,
): JsonValue {
  const { desc, registry } = schema;
  prepare(message, format, schema, options);
  if (isOciModel(desc)) return toOciJson(desc, message);
  return toJson(desc, message, { registry });
}

function prepare(
  message: Message,
  format: Target["format"],
  { desc, registry }: Schema,
  options: OutputOptions,
): void {
  const target = { format, registry, dropUnknown: options.dropUnknown ?? false };
  walk(reflect(desc, message, false), registry, (part) => {
    refuseLosses(part, target);
    shortenFloats(part);
  });
}

/** Sends content to a file, or else to standard output. */
export function deliver(content: string | Uint8Array, path = "-"): void {
  if (path === "-") {
    if (typeof content !== "string" && process.stdout.isTTY)
      usageError("binpb is not for a terminal; pass -o FILE, or use a pipe");
    process.stdout.write(content);
    return;
  }
  try {
    replaceFile(path, content);
  } catch (error) {
    throw new FileError(error, { file: path });
  }
}
