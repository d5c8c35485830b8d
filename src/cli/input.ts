import { isUtf8 } from "node:buffer";
import type { Message } from "@bufbuild/protobuf";
import { isOciModel } from "../apis/oci/model.js";
import { FieldwiseError } from "../error.js";
import { positionsIn } from "./document/lines.js";
import type { Node } from "./document/node.js";
import { parseJson } from "./document/parse-json.js";
import { parseYaml } from "./document/parse-yaml.js";
import { asFieldwiseError, FileError, inFile, type Place, usageError } from "./errors.js";
import { readBytes } from "./files.js";
import { FORMATS, type Format, formatOf } from "./formats/format.js";
import { locate } from "./formats/locate.js";
import { readOci } from "./formats/oci.js";
import { readMessage } from "./formats/read-message.js";
import { readTxtpb } from "./formats/txtpb.js";
import { codecFor } from "./schema/codec.js";
import type { Schema } from "./schema/load.js";

/** A file to read. `-` is standard input. */
export interface Source {
  readonly path: string;
  readonly format: Format;
}

/** A message that was read from a file. */
export interface Input {
  readonly file: string;
  readonly message: Message;
  /** Where the field at a violation's path is, or else its nearest ancestor. Only JSON and YAML give a line. */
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
    if (format) return { path, format };
    const problem = `cannot tell the format from the name; pass --from with one of ${FORMATS.join(", ")}`;
    throw new FileError(new FieldwiseError("INVALID_ARGUMENT", problem), { file: nameOf(path) });
  });
}

/** Reads a file as the schema's type. Throws a `FileError`. */
export async function readInput({ path, format }: Source, schema: Schema): Promise<Input> {
  const file = nameOf(path);
  try {
    const bytes = await readBytes(path);
    if (format !== "binpb") return readText(file, decode(bytes), format, schema);
    return { file, message: codecFor(schema.desc).fromBinary(bytes), place: () => ({ file }) };
  } catch (error) {
    throw inFile(error, { file });
  }
}

function readText(file: string, text: string, format: Format, { desc, registry }: Schema): Input {
  const positionOf = positionsIn(text);
  try {
    if (format === "txtpb") {
      return { file, message: readTxtpb(desc, text, registry), place: () => ({ file }) };
    }
    const root: Node = format === "json" ? parseJson(text) : parseYaml(text);
    const message = isOciModel(desc) ? readOci(desc, root) : readMessage(desc, root, registry);
    return { file, message, place: (path) => ({ file, ...positionOf(locate(desc, root, path).offset) }) };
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

function nameOf(path: string): string {
  return path === "-" ? "<stdin>" : path;
}
