import { create, toBinary } from "@bufbuild/protobuf";
import { anyPack, anyUnpack } from "@bufbuild/protobuf/wkt";
import {
  type BadRequest_FieldViolation,
  BadRequest_FieldViolationSchema,
  BadRequestSchema,
  ErrorInfoSchema,
} from "../../gen/google/rpc/error_details_pb.js";
import { type Status, StatusSchema } from "../../gen/google/rpc/status_pb.js";
import { FieldwiseError, printable, shorten, type ViolationReason } from "../core/index.js";

// gRPC status codes.
const INVALID_ARGUMENT = 3;
const PERMISSION_DENIED = 7;
const FAILED_PRECONDITION = 9;
const ABORTED = 10;
const INTERNAL = 13;

/** The reasons that call for another code than INVALID_ARGUMENT, since no change to the values would help. */
const CODES = new Map([
  ["ETAG_MISMATCH", ABORTED],
  ["NOT_WRITABLE", PERMISSION_DENIED],
  ["NEWER_SCHEMA", FAILED_PRECONDITION],
]);

/** gRPC clients drop trailers past 8 KiB. This leaves room for the framing and a server's own. */
const TRAILER_BYTES = 6000;
// In characters, each of up to three bytes. The summary, the ErrorInfo and one violation always fit.
const SUMMARY_LENGTH = 160;
const PATH_LENGTH = 250;
const DESCRIPTION_LENGTH = 400;
/** The longest reason that AIP-193 allows. */
const REASON_LENGTH = 63;

/** A violation as an error carries it. Its reason can be one of your own. */
export interface FieldViolation {
  readonly path: string;
  readonly reason: ViolationReason | (string & {});
  /** What is wrong. It usually starts with the path. */
  readonly message: string;
}

/** Options of {@link toStatus}. */
export interface StatusOptions {
  /** The request's field that holds the resource, such as `"cluster"`, to put before each path. */
  readonly prefix?: string | undefined;
  /** A gRPC status code, in place of the one that the reasons call for. */
  readonly code?: number | undefined;
  /** Who defines the reasons, usually the service's host name. The default is `"fieldwise"`. */
  readonly domain?: string | undefined;
}

/** What an error says about a refused request. */
export interface Refusal {
  /** A server that does not use fieldwise can give other reasons, or none. */
  readonly violations: FieldViolation[];
  /** How many more there were than the error had room for. */
  readonly omitted: number;
}

/**
 * The status for a refused request, with a `google.rpc.ErrorInfo` and the violations in a `google.rpc.BadRequest`.
 * It always fits in gRPC trailers, and counts the violations that it leaves out.
 *
 * @example
 * if (!result.ok) return toStatus(result.violations, { prefix: "cluster" });
 */
export function toStatus(violations: readonly FieldViolation[], options: StatusOptions = {}): Status {
  const leading = leadingViolation(violations);
  const { prefix = "", code = CODES.get(leading.reason) ?? INVALID_ARGUMENT, domain } = options;
  const summary = summarize(prefixed(prefix, leading).message);
  const status = errorStatus(code, summary, leading.reason, domain, {
    violationCount: String(violations.length),
  });

  // gRPC sends the summary twice: percent-encoded in `grpc-message`, and in base64 together with the details.
  let room =
    (TRAILER_BYTES - encodeURIComponent(summary).length) * 0.75 - toBinary(StatusSchema, status).length;
  const fieldViolations: BadRequest_FieldViolation[] = [];
  for (const violation of violations) {
    const detail = toDetail(prefixed(prefix, violation));
    room -= toBinary(BadRequest_FieldViolationSchema, detail).length + 3;
    if (room < 0) break;
    fieldViolations.push(detail);
  }
  status.details.unshift(anyPack(BadRequestSchema, create(BadRequestSchema, { fieldViolations })));

  const omitted = violations.length - fieldViolations.length;
  const leftOut = omitted > 0 ? `; ${omitted} left out of the details` : "";
  if (violations.length > 1) status.message += ` (and ${violations.length - 1} more${leftOut})`;
  return status;
}

/**
 * The reverse of {@link toStatus}. A status without a readable `google.rpc.BadRequest` has no violations.
 *
 * @example
 * if (operation.result.case === "error") console.log(fromStatus(operation.result.value).violations);
 */
export function fromStatus({ details }: Pick<Status, "details">): Refusal {
  try {
    const listed = details.flatMap((detail) => anyUnpack(detail, BadRequestSchema)?.fieldViolations ?? []);
    const [count] = details.flatMap(
      (detail) => anyUnpack(detail, ErrorInfoSchema)?.metadata.violationCount ?? [],
    );
    return {
      violations: listed.map(({ field, reason, description }) => ({
        path: field,
        reason,
        message: printable(description),
      })),
      omitted: Math.max(0, Number(count) - listed.length) || 0,
    };
  } catch {
    // This runs while the caller handles the error, which a second one would hide.
    return { violations: [], omitted: 0 };
  }
}

/** The status for a `FieldwiseError`: INVALID_ARGUMENT if the caller caused it, and INTERNAL if the server did. */
export function blame(side: "caller" | "server", error: FieldwiseError, domain: string | undefined): Status {
  return errorStatus(
    side === "caller" ? INVALID_ARGUMENT : INTERNAL,
    summarize(error.message),
    error.code,
    domain,
  );
}

function errorStatus(
  code: number,
  message: string,
  reason: string,
  domain = "fieldwise",
  metadata: Record<string, string> = {},
): Status {
  const info = create(ErrorInfoSchema, { reason: toReason(reason), domain, metadata });
  return create(StatusSchema, { code, message, details: [anyPack(ErrorInfoSchema, info)] });
}

/** The violation that the caller has to deal with first. It decides the code. */
function leadingViolation(violations: readonly FieldViolation[]): FieldViolation {
  const leading =
    violations.find(({ reason }) => reason === "ETAG_MISMATCH") ??
    violations.find(({ reason }) => reason === "NOT_WRITABLE") ??
    violations.find(({ reason }) => reason !== "NEWER_SCHEMA") ??
    violations[0];
  if (leading === undefined)
    throw new FieldwiseError("INVALID_ARGUMENT", "there are no violations to report");
  return leading;
}

/** The violation as seen from the request. A mask's paths stay as the caller gave them. */
function prefixed(prefix: string, violation: FieldViolation): FieldViolation {
  const { path, reason, message } = violation;
  if (prefix === "" || reason === "INVALID_MASK") return violation;
  if (path === "") return { path: prefix, reason, message: `${prefix}: ${message}` };
  // A message may shorten its path, so only the first field's name is compared.
  const startsWithPath = /^[\w[]+/.exec(message)?.[0] === /^[\w[]+/.exec(path)?.[0];
  return { path: `${prefix}.${path}`, reason, message: startsWithPath ? `${prefix}.${message}` : message };
}

function toDetail({ path, reason, message }: FieldViolation): BadRequest_FieldViolation {
  return create(BadRequest_FieldViolationSchema, {
    field: abridge(path, PATH_LENGTH),
    description: abridge(printable(message), DESCRIPTION_LENGTH),
    reason: toReason(reason),
  });
}

function toReason(reason: string): string {
  return shorten(printable(reason), REASON_LENGTH);
}

/** Text that is safe and short enough to be an error's message. ASCII takes less room once it is percent-encoded. */
function summarize(text: string): string {
  const isAscii = /^[ -~]*$/.test(text);
  return abridge(printable(text), isAscii ? DESCRIPTION_LENGTH : SUMMARY_LENGTH);
}

/** Cuts out the middle, because a long map key sits there and what is wrong comes last. */
function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  return shorten(text, length / 2) + text.slice(-length / 2).replace(/^\p{Cs}/u, "");
}
