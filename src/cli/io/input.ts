import { isUtf8 } from "node:buffer";
import type { Message } from "@bufbuild/protobuf";
import { isOciModel } from "../../apis/oci/model.js";
import { FieldwiseError } from "../../core/index.js";
import type { Node } from "../../text/index.js";
import {
  locate,
  parseJson,
  parseTxtpb,
  parseYaml,
  positionsIn,
  readMessage,
  reshapeTxtpb,
} from "../../text/index.js";
import { asFieldwiseError, FileError, type Place, usageError } from "../errors.js";
import { codecFor } from "../schema/codec.js";
import type { Schema } from "../schema/load.js";
import { readBytes } from "./files.js";
import { refuseFlattening } from "./flattened.js";
import { FORMATS, type Format, formatOf } from "./format.js";
import { readOci } from "./oci.js";

/** A file to read. `-` is standard input. */
export interface Source {
  readonly path: string;
  /** What messages call it. */
  readonly file: string;
  readonly format: Format;
}

/** A message that was read from a file. */
export interface Input {
  readonly message: Message;
  /** Where the field at a violation's path is, or else its nearest ancestor. Binary gives no line. */
  place(path: string): Place;
}

/** Settles each file's format. `from` is for the files whose names do not tell, or for all if every name does. */
export function sourcesOf<const Paths extends readonly string[]>(
  paths: Paths,
  from: Format | undefined,
): { [Index in keyof Paths]: Source };
export function sourcesOf(paths: readonly string[], from: Format | undefined): readonly Source[] {
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) usageError("standard input can be read only once");
  const override = paths.every(formatOf) ? from : undefined;
  return paths.map((path) => {
    const format = override ?? formatOf(path) ?? from;
    const file = path === "-" ? "<stdin>" : path;
    if (format) return { path, file, format };
    const problem = `cannot tell the format from the name; pass --from with one of ${FORMATS.join(", ")}`;
    throw new FileError(new FieldwiseError("INVALID_ARGUMENT", problem), { file });
  });
}

/** Reads a file as the schema's type. `keepAll` refuses binary of which part would be lost. Throws a `FileError`. */
export async function readInput(
  { path, file, format }: Source,
  schema: Schema,
  { keepAll = false } = {},
): Promise<Input> {
  try {
    const bytes = await readBytes(path);
    if (format !== "binpb") return readText(file, decode(bytes), format, schema);
    const message = codecFor(schema.desc).fromBinary(bytes);
    if (keepAll) refuseFlattening(bytes, schema);
    return { message, place: () => ({ file }) };
  } catch (error) {
    throw error instanceof FileError ? error : new FileError(error, { file });
  }
}

function readText(file: string, text: string, format: Format, { desc, registry }: Schema): Input {
  const positionOf = positionsIn(text);
  try {
    const root: Node =
      format === "txtpb"
        ? reshapeTxtpb(desc, parseTxtpb(text), registry)
        : (format === "json" ? parseJson : parseYaml)(text);
    const message =
      isOciModel(desc) && format !== "txtpb" ? readOci(desc, root) : readMessage(desc, root, registry);
    return { message, place: (path) => ({ file, ...positionOf(locate(desc, root, path).offset) }) };
  } catch (error) {
    const { offset } = asFieldwiseError(error);
    throw new FileError(error, offset === undefined ? { file } : { file, ...positionOf(offset) });
  }
}

/** Drops a byte order mark, and makes every line end in `\n`. */
function decode(bytes: Uint8Array): string {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new FieldwiseError(
      "MALFORMED_TEXT",
      "is not UTF-8 text; if it is UTF-16 or Windows-1252, save it as UTF-8",
    );
  }
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}
