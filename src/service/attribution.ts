// A handler gives fieldwise the caller's data and the server's, and the same errors come from both. So an error counts
// as the caller's only if what the caller sent could have caused it.
import { isMessage } from "@bufbuild/protobuf";
import { FieldMaskSchema } from "@bufbuild/protobuf/wkt";
import { type FieldwiseError, MAX_DEPTH } from "../core/index.js";
import { passedLimit } from "../mask/index.js";

/**
 * Whether the caller is to blame for an error from a handler. `sent` holds the request and its headers. It is
 * undefined for a stream of requests, which is not kept, and which could have held anything.
 */
export function isCallersFault({ code, path = "" }: FieldwiseError, sent: object | undefined): boolean {
  if (code === "INVALID_NAME") return true;
  if (code === "LIMIT_EXCEEDED") return sent === undefined || holds(sent, isLargeMask);
  if (code !== "INVALID_MASK") return false;
  // A mask can come as a string, and a handler can put a prefix before its paths.
  const lastStep = path.slice(path.lastIndexOf(".") + 1);
  return sent === undefined || holds(sent, (value) => typeof value === "string" && value.includes(lastStep));
}

/** Whether any part of a value passes the test. A value that nests past the limit passes too. */
function holds(value: unknown, test: (value: unknown) => boolean, depth = 0): boolean {
  if (depth > MAX_DEPTH || test(value)) return true;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  return Object.entries(value).some(([key, part]) => key !== "$typeName" && holds(part, test, depth + 1));
}

/**
 * Whether a value is a mask that could pass a limit. The limits that depend on the schema all take more than MAX_DEPTH
 * steps.
 */
function isLargeMask(value: unknown): boolean {
  if (!isMessage(value, FieldMaskSchema)) return false;
  return passedLimit(value.paths) !== undefined || value.paths.join(".").split(".").length > MAX_DEPTH;
}
