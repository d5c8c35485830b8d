import { type Path, pathToString } from "@bufbuild/protobuf/reflect";
import { FieldwiseError, isFieldwiseError, printable, shorten } from "../core/index.js";

/** The same failure, with the field that it happened in at the head of its message. */
export function atPath(cause: unknown, steps: Path): FieldwiseError {
  const path = pathToString(steps);
  const head = path && `${printable(shorten(path, 200))}: `;
  if (isFieldwiseError(cause)) {
    return new FieldwiseError(cause.code, head + cause.message, { path, offset: cause.offset, cause });
  }
  const message = cause instanceof Error ? cause.message : String(cause);
  return new FieldwiseError("INVALID_VALUE", head + printable(shorten(message, 300)), { path, cause });
}
