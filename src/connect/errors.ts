import { create, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import {
  type BadRequest_FieldViolation,
  BadRequest_FieldViolationSchema,
  BadRequestSchema,
} from "../../gen/google/rpc/error_details_pb.js";
import type { Violation, ViolationReason } from "../core/index.js";
import { FieldwiseError, printable, shorten } from "../core/index.js";

/** gRPC clients drop trailers past 8 KiB. This leaves room for the framing and a server's own. */
const TRAILER_BYTES = 6000;
// In characters, each of up to three bytes. The summary and one violation always fit.
const SUMMARY_LENGTH = 200;
const PATH_LENGTH = 250;
const DESCRIPTION_LENGTH = 400;

/** Options of {@link toConnectError}. */
export interface ConnectErrorOptions {
  /** The request's field that holds the resource, such as `"cluster"`, to put before each path. */
  readonly prefix?: string;
}

/** What an error says about a refused request. */
export interface Refusal {
  /** A server that does not use fieldwise can give other reasons, or none. */
  readonly violations: (Omit<Violation, "reason"> & { readonly reason: ViolationReason | (string & {}) })[];
  /** How many more there were than the error had room for. */
  readonly omitted: number;
}

/**
 * The error for a refused request, with the violations as `google.rpc.BadRequest` details. Its code is
 * ABORTED for a stale etag, FAILED_PRECONDITION when NEWER_SCHEMA is all that is wrong, and otherwise
 * INVALID_ARGUMENT. It always fits in gRPC trailers, and its message counts the violations left out.
 */
export function toConnectError(
  violations: readonly Violation[],
  { prefix = "" }: ConnectErrorOptions = {},
): ConnectError {
  const [first] = violations;
  if (first === undefined) throw new FieldwiseError("INVALID_ARGUMENT", "there are no violations to report");
  const summary = summarize(prefixed(prefix, first).message);

  // The summary travels twice: percent-encoded, and in base64 together with the details.
  let room =
    (TRAILER_BYTES - encodeURIComponent(summary).length) * 0.75 - new TextEncoder().encode(summary).length;
  const fieldViolations: BadRequest_FieldViolation[] = [];
  for (const violation of violations) {
    const detail = toDetail(prefixed(prefix, violation));
    room -= toBinary(BadRequest_FieldViolationSchema, detail).length + 3;
    if (room < 0) break;
    fieldViolations.push(detail);
  }

  const omitted = violations.length - fieldViolations.length;
  const counts = `and ${violations.length - 1} more${omitted > 0 ? `; ${omitted} left out of the details` : ""}`;
  const message = violations.length > 1 ? `${summary} (${counts})` : summary;
  return new ConnectError(message, codeOf(violations), undefined, [
    { desc: BadRequestSchema, value: { fieldViolations } },
  ]);
}

/** The reverse of {@link toConnectError}, for anything that a call throws. Other errors have no violations. */
export function fromConnectError(error: unknown): Refusal {
  const connectError = ConnectError.from(error);
  const details = connectError.findDetails(BadRequestSchema).flatMap((detail) => detail.fieldViolations);
  return {
    violations: details.map(({ field, reason, description }) => ({
      path: field,
      reason,
      message: printable(description),
    })),
    omitted: Number(/; (\d+) left out of the details\)$/.exec(connectError.rawMessage)?.[1] ?? 0),
  };
}

/** Text that is safe and short enough to be an error's message. */
export function summarize(text: string): string {
  return abridge(printable(text), SUMMARY_LENGTH);
}

/** The violation as seen from the request. A mask's paths stay as the caller gave them. */
function prefixed(prefix: string, violation: Violation): Violation {
  const { path, reason, message } = violation;
  if (prefix === "" || reason === "INVALID_MASK") return violation;
  return { path: `${prefix}.${path}`, reason, message: `${printable(prefix)}.${message}` };
}

function codeOf(violations: readonly Violation[]): Code {
  if (violations.some(({ reason }) => reason === "ETAG_MISMATCH")) return Code.Aborted;
  return violations.every(({ reason }) => reason === "NEWER_SCHEMA")
    ? Code.FailedPrecondition
    : Code.InvalidArgument;
}

function toDetail({ path, reason, message }: Violation): BadRequest_FieldViolation {
  return create(BadRequest_FieldViolationSchema, {
    field: abridge(path, PATH_LENGTH),
    description: abridge(printable(message), DESCRIPTION_LENGTH),
    reason,
  });
}

/** Cuts out the middle, because a long map key sits there and what is wrong comes last. */
function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  return shorten(text, length / 2) + text.slice(-length / 2).replace(/^\p{Cs}/u, "");
}
