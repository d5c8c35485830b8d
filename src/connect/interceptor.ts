import type { DescService, Message } from "@bufbuild/protobuf";
import type { Interceptor } from "@connectrpc/connect";
import { type CallGuard, createCallGuard, type FieldwiseOptions } from "../service/index.js";
import { errorFromStatus, releaseError } from "./errors.js";
import { mapMessages, mapStream } from "./messages.js";

/** Finds the guard for a call's service. */
export type GuardOf = (service: DescService) => CallGuard;

/**
 * The request check and the response filter as one interceptor, for the unary and streaming calls of any service.
 * It changes neither the request nor the handler's response. An interceptor cannot set Connect's JSON options,
 * whose defaults lose data, so prefer `withFieldwise`.
 *
 * @example
 * const interceptors = [authenticate, createFieldwiseInterceptor({ resources: [clusters] })];
 */
export function createFieldwiseInterceptor(options: FieldwiseOptions = {}): Interceptor {
  // Bad options should fail now, not at the first call.
  createCallGuard([], options, errorFromStatus);
  const guards = new WeakMap<DescService, CallGuard>();
  return guardCalls((service) => {
    const guard = guards.get(service) ?? createCallGuard([service], options, errorFromStatus);
    guards.set(service, guard);
    return guard;
  });
}

/**
 * A server's own interceptors, followed by the guard. So authentication comes before the request check, and they see a
 * response or an error after the filter. The errors that they throw are filtered too.
 */
export function withGuard(interceptors: readonly Interceptor[], guardOf: GuardOf): Interceptor[] {
  if (interceptors.length === 0) return [guardCalls(guardOf)];
  return [guardErrors(guardOf), ...interceptors, guardCalls(guardOf)];
}

function guardCalls(guardOf: GuardOf): Interceptor {
  const guardMessages: Interceptor = (next) => async (request) => {
    const { method } = request;
    const guard = guardOf(method.parent);
    const response = await next(
      mapMessages(request, method, (message, index) => {
        guard.admit(method, message, index);
        return message;
      }),
    );
    return mapMessages(response, method, (message) => guard.release(method, message));
  };
  const filterErrors = guardErrors(guardOf);
  return (next) => filterErrors(guardMessages(next));
}

function guardErrors(guardOf: GuardOf): Interceptor {
  return (next) => async (request) => {
    const { method, header } = request;
    let sent: Message | undefined = request.stream ? undefined : request.message;
    const keep = (message: Message): Message => {
      sent = message;
      return message;
    };
    const release = (error: unknown): unknown => {
      const guard = guardOf(method.parent);
      return releaseError(guard, guard.attribute(error, sent && [sent, ...header.values()]));
    };
    try {
      // Connect passes the one request of a server stream as a stream too.
      const response = await next(
        method.methodKind === "server_streaming" ? mapMessages(request, method, keep) : request,
      );
      return response.stream
        ? { ...response, message: mapStream(response.message, (each) => each, release) }
        : response;
    } catch (error) {
      throw release(error);
    }
  };
}
