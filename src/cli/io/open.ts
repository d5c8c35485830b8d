// Opens the files of a run, and settles their formats and their schema.
import { isUtf8 } from "node:buffer";
import { FieldwiseError } from "../../core/index.js";
import { readHeader } from "../../text/index.js";
import { FileError, usageError } from "../errors.js";
import { decodeText, readBytes } from "../files.js";
import { bundledFiles } from "../schema/bundled.js";
import { loadNamedSchema, loadSchema, type Schema } from "../schema/load.js";
import { FORMATS, type Format, formatOf } from "./format.js";

/** A file that was opened. */
export interface InputFile {
  /** `-` is standard input. */
  readonly path: string;
  /** What messages call it. */
  readonly file: string;
  readonly format: Format;
  /** Throws if the file could not be read, so that one bad file need not stop a run over many. */
  bytes(): Uint8Array;
}

/** Reads files. `from` is the format of those whose names leave it open, or of all if no name does. */
export function openFiles<const Paths extends readonly string[]>(
  paths: Paths,
  options: { readonly from?: Format | undefined },
): Promise<{ [Index in keyof Paths]: InputFile }>;
export async function openFiles(
  paths: readonly string[],
  { from }: { readonly from?: Format | undefined },
): Promise<readonly InputFile[]> {
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) usageError("standard input can be read only once");
  // Many projects keep text in `.pb` files.
  const isOpen = (path: string): boolean => !formatOf(path) || (from === "txtpb" && /\.pb$/i.test(path));
  const isForAll = !paths.some(isOpen);
  const files: InputFile[] = [];
  for (const path of paths) {
    const file = path === "-" ? "<stdin>" : path;
    const format = (isForAll || isOpen(path) ? from : undefined) ?? formatOf(path);
    if (format === undefined) {
      const problem = `cannot tell the format from the name; pass --from with one of ${FORMATS.join(", ")}`;
      throw new FileError(new FieldwiseError("INVALID_ARGUMENT", problem), { file });
    }
    const bytes = await readBytes(path).then(
      (content) => () => content,
      (error) => () => {
        throw new FileError(error, { file });
      },
    );
    files.push({ path, file, format, bytes });
  }
  return files;
}

/** The schema that `--type` and `--schema` name. What they leave open comes from the first header that says it. */
export async function schemaFor(
  files: readonly InputFile[],
  options: { readonly type?: string | undefined; readonly schema?: string | undefined },
): Promise<Schema> {
  if (options.type !== undefined && options.schema !== undefined)
    return loadSchema(options.type, options.schema);
  const headers = files.flatMap((input) => {
    if (input.format !== "yaml" && input.format !== "txtpb") return [];
    try {
      return [{ ...input, ...readHeader(textOf(input), input.format) }];
    } catch (error) {
      // With a type to go on, the failure can wait until this file's turn.
      if (options.type === undefined) throw error;
      return [];
    }
  });
  const typeName =
    options.type ??
    headers.find((header) => header.typeName)?.typeName ??
    usageError("pass --type, or start the file with a line such as `# proto-message: pkg.Book`");
  // A bundled API needs no compiler, so `--type` alone is enough for it even beside its sources.
  const isBundled = (name: string): boolean =>
    options.type !== undefined && bundledFiles.some(({ proto }) => proto.name === name);
  const named = headers.find(({ protoFiles }) => !protoFiles.every(isBundled));
  return named && options.schema === undefined
    ? loadNamedSchema(typeName, named)
    : loadSchema(typeName, options.schema);
}

/** A file's text. Throws a `FileError`. */
export function textOf(input: Pick<InputFile, "file" | "bytes">): string {
  const bytes = input.bytes();
  if (!isUtf8(bytes) || bytes.includes(0)) {
    const problem = "is not UTF-8 text; if it is UTF-16 or Windows-1252, save it as UTF-8";
    throw new FileError(new FieldwiseError("MALFORMED_TEXT", problem), { file: input.file });
  }
  return decodeText(bytes);
}
