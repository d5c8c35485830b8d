import type {
  DescMessage,
  DescMethod,
  DescService,
  Message,
  MessageInitShape,
  Registry,
} from "@bufbuild/protobuf";
import { type Any, AnySchema } from "@bufbuild/protobuf/wkt";
import type { Status } from "../../gen/google/rpc/status_pb.js";
import { FieldwiseError, isFieldwiseError } from "../core/index.js";
import { filterResponse } from "../message/index.js";
import { type Annotations, messageRules } from "../schema/index.js";
import type { Codec } from "../wire/index.js";
import { isCallersFault } from "./attribution.js";
import { ExpansionCounter, encodedPartsCheck, expectJsonWithin } from "./expansion.js";
import { annotationsOf, type FieldwiseOptions } from "./options.js";
import { type RequestCheck, requestCheck } from "./request.js";
import { blame, toStatus } from "./status.js";

/** Real requests hold far fewer messages in 4 MiB. That many empty ones take about 100 MB of memory. */
const MAX_MESSAGES = 250_000;

/** A message of any type, or the plain data that `create` takes. */
export type MessageData = MessageInitShape<DescMessage>;

/** The request check and the response filter of some services. */
export interface Guard {
  /** The types that are known: the services', the resources', the standard ones and those of the options. */
  readonly registry: Registry;
  readonly checkRequest: RequestCheck;
  /**
   * A message, or plain data, without its INPUT_ONLY and unknown fields. The result shares all that it can with
   * the argument. Throws NOT_FOUND for an `Any` whose type is neither known nor opaque.
   */
  filterResponse<Desc extends DescMessage>(
    schema: Desc,
    response: MessageInitShape<Desc>,
  ): MessageInitShape<Desc>;
  /** An error's details, filtered alike. One that cannot be checked is left out, so that the error still arrives. */
  filterDetails(details: readonly Any[]): Any[];
}

/**
 * Makes the checks that the adapters for Connect and grpc-js apply, for use in any other stack.
 *
 * @example
 * const guard = createGuard([HypercomputeCluster], { resources: [clusters] });
 * const violations = guard.checkRequest(HypercomputeCluster.method.getCluster, request);
 * const response = guard.filterResponse(ClusterSchema, stored);
 */
export function createGuard(services: readonly DescService[], options: FieldwiseOptions = {}): Guard {
  return guardOf(annotationsOf(services, options), options);
}

function guardOf(annotations: Annotations, options: FieldwiseOptions): Guard {
  const filter = <Value extends object>(schema: DescMessage, response: Value): Value =>
    filterResponse(messageRules(schema, annotations), response);
  return {
    registry: annotations.types,
    checkRequest: requestCheck(annotations, options),
    filterResponse: filter,
    filterDetails: (details) =>
      details.flatMap((detail) => {
        try {
          return filter(AnySchema, detail);
        } catch {
          return [];
        }
      }),
  };
}

/**
 * The types in the services' files and their imports, the standard error details, and those of `extra`.
 *
 * @example
 * createConnectTransport({ baseUrl, jsonOptions: { registry: createServiceRegistry([HypercomputeCluster]) } });
 */
export function createServiceRegistry(services: readonly DescService[], extra?: Registry): Registry {
  return annotationsOf(services, { registry: extra }).types;
}

/** Options of a server that decodes its requests with fieldwise's codecs. */
export interface CallOptions extends FieldwiseOptions {
  /** How many messages, map entries and unknown fields one request may expand into. The default is 250,000. */
  readonly maxMessages?: number | undefined;
}

/** A guard as the steps of a call. Each step throws the error that the caller should get. */
export interface CallGuard extends Guard {
  decode(codec: Codec, bytes: Uint8Array): Message;
  /** Refuses bytes that would expand too far if protobuf-es decoded them as `schema`. */
  screenBinary(schema: DescMessage, bytes: Uint8Array): void;
  /** Refuses JSON text that would expand too far. */
  screenJson(bytes: Uint8Array): void;
  /** Refuses a request that has violations. `index` is its position in a stream. */
  admit(method: DescMethod, request: Message, index: number): void;
  /** Filters a response. */
  release(method: DescMethod, response: MessageData): MessageData;
  encode(codec: Codec, response: MessageData): Uint8Array;
  /**
   * Gives an error from a handler its status if the caller caused it, and leaves any other as it is. `sent` holds
   * the request and its headers as plain values, or is undefined for a stream of requests.
   */
  attribute(error: unknown, sent: object | undefined): unknown;
}

/**
 * The common part of an adapter. `toError` turns a status into the error type of the RPC stack.
 *
 * @example
 * const guard = createCallGuard([service], options, ({ code, message }) => new ServerError(code, message));
 * guard.admit(method, request, 0);
 * return guard.release(method, await handler(request));
 */
export function createCallGuard(
  services: readonly DescService[],
  { maxMessages = MAX_MESSAGES, ...options }: CallOptions,
  toError: (status: Status, cause?: unknown) => Error,
): CallGuard {
  if (!(maxMessages >= 1)) throw new FieldwiseError("INVALID_ARGUMENT", "maxMessages must be at least 1");
  const annotations = annotationsOf(services, options);
  const guard = guardOf(annotations, options);
  const checkEncodedParts = encodedPartsCheck(annotations, maxMessages);
  const { domain } = options;
  const limits = { maxMessages };

  function blaming<Result>(side: "caller" | "server", step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      throw isFieldwiseError(error) ? toError(blame(side, error, domain), error) : error;
    }
  }

  return {
    ...guard,
    decode: (codec, bytes) => blaming("caller", () => codec.fromBinary(bytes, limits)),
    screenBinary: (schema, bytes) =>
      blaming("caller", () => new ExpansionCounter(maxMessages).add(schema, bytes)),
    screenJson: (bytes) => blaming("caller", () => expectJsonWithin(maxMessages, bytes)),
    admit(method, request, index) {
      const violations = blaming("caller", () => {
        checkEncodedParts(method.input, request);
        return guard.checkRequest(method, request, { followUp: index > 0 });
      });
      if (violations.length > 0) throw toError(toStatus(violations, { domain }));
    },
    release: (method, response) => blaming("server", () => guard.filterResponse(method.output, response)),
    encode: (codec, response) => blaming("server", () => codec.toBinary(response)),
    attribute: (error, sent) =>
      isFieldwiseError(error) && isCallersFault(error, sent)
        ? toError(blame("caller", error, domain), error)
        : error,
  };
}
