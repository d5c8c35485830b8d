import { create, type DescMessage } from "@bufbuild/protobuf";
import { type Any, AnySchema, anyPack, anyUnpack } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import { typeNameInUrl } from "../schema/index.js";
import {
  BadRequestSchema,
  type CallGuard,
  ErrorInfoSchema,
  type FieldViolation,
  fromStatus,
  type MessageData,
  type Refusal,
  type Status,
  type StatusOptions,
  toStatus,
} from "../service/index.js";

type Detail = ConnectError["details"][number];

/** Where gRPC carries an error's details. */
const DETAILS_HEADER = "grpc-status-details-bin";

/** Options of {@link toConnectError}. */
export type ConnectErrorOptions = StatusOptions;

/**
 * The error for a refused request, with a `google.rpc.ErrorInfo` and the violations in a `google.rpc.BadRequest`.
 * A violation's reason can be one of your own.
 *
 * @example
 * const result = clusters.applyUpdate(stored, cluster, updateMask);
 * if (!result.ok) throw toConnectError(result.violations, { prefix: "cluster" });
 */
export function toConnectError(
  violations: readonly FieldViolation[],
  options?: ConnectErrorOptions,
): ConnectError {
  return errorFromStatus(toStatus(violations, options));
}

/**
 * The reverse of {@link toConnectError}, for anything that a call throws. Other errors have no violations.
 *
 * @example
 * await client.updateCluster(request).catch((error) => console.log(fromConnectError(error).violations));
 */
export function fromConnectError(error: unknown): Refusal {
  return fromStatus({ details: ConnectError.from(error).details.map(pack) });
}

/** The error that carries a status. */
export function errorFromStatus({ code, message, details }: Status, cause?: unknown): ConnectError {
  const error = new ConnectError(message, code, undefined, undefined, cause);
  error.details = details.map(unpack);
  return error;
}

/** What the caller gets in place of an error that was thrown on the server. The error itself is not changed. */
export function releaseError(guard: CallGuard, error: unknown): unknown {
  // ConnectError overrides `instanceof` to recognise the errors of its other copies.
  if (!(error instanceof ConnectError)) return error;
  if (error.details.length === 0 && !error.metadata.has(DETAILS_HEADER)) return error;

  const details = error.details.flatMap((detail) =>
    "desc" in detail ? filterTyped(guard, detail) : guard.filterDetails([pack(detail)]).map(unpack),
  );
  // An error from a call to another server has its details a second time in its metadata.
  const metadata = new Headers(error.metadata);
  metadata.delete(DETAILS_HEADER);
  const copy = new ConnectError(error.rawMessage, error.code, undefined, undefined, error.cause);
  return Object.assign(copy, error, { details, metadata, stack: error.stack });
}

/** A detail that comes with its descriptor needs no registry. */
function filterTyped(guard: CallGuard, { desc, value }: { desc: DescMessage; value: MessageData }): Detail[] {
  try {
    return [{ desc, value: guard.filterResponse(desc, value) }];
  } catch {
    return [];
  }
}

function pack(detail: Detail): Any {
  return "desc" in detail
    ? anyPack(detail.desc, create(detail.desc, detail.value))
    : create(AnySchema, { typeUrl: `type.googleapis.com/${detail.type}`, value: detail.value });
}

/**
 * A detail as Connect holds it. Ours come with their descriptors, because Connect then adds a readable copy to a JSON
 * error.
 */
function unpack(any: Any): Detail {
  const type = typeNameInUrl(any.typeUrl);
  const desc = [BadRequestSchema, ErrorInfoSchema].find(({ typeName }) => typeName === type);
  const value = desc && anyUnpack(any, desc);
  return desc && value ? { desc, value } : { type, value: any.value };
}
