import { types } from "node:util";
import { FieldwiseError, isFieldwiseError, printable, shorten } from "../core/index.js";

/** Where something is in the user's files, as far as that is known. */
export interface Place {
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
}

/** A failure that one file is to blame for. */
export class FileError extends FieldwiseError {
  readonly file: string | undefined;

  constructor(cause: unknown, place: Place) {
    const error = asFieldwiseError(cause);
    const { code, message, path, offset, line, column } = error;
    super(code, message, { path: path || undefined, offset, line, column, ...place, cause });
    this.file = place.file;
  }
}

/** Runs `work`, and rethrows its failure with the file's name. */
export function blaming<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new FileError(error, { file });
  }
}

/** Refuses the command line. */
export function usageError(message: string): never {
  throw new FieldwiseError("INVALID_ARGUMENT", message);
}

/** Gives errors from Node and from protobuf-es a code, and a message that is safe to show. */
export function asFieldwiseError(cause: unknown): FieldwiseError {
  if (isFieldwiseError(cause)) return cause;
  const message = types.isNativeError(cause) ? cause.message : String(cause);
  // As in "ENOENT: no such file or directory, open 'x'".
  const [, code, reason] = /^(E[A-Z]+): ([^,]+)/.exec(message) ?? [];
  if (reason === undefined)
    return new FieldwiseError("INVALID_VALUE", printable(shorten(message, 300)), { cause });
  return new FieldwiseError(code === "ENOENT" ? "NOT_FOUND" : "INVALID_ARGUMENT", reason, { cause });
}

/** `file:line:column: `, which editors and CI systems turn into a link. */
export function placePrefix({ file, line, column }: Place): string {
  if (file === undefined) return "";
  return line === undefined ? `${printable(file)}: ` : `${printable(file)}:${line}:${column}: `;
}
