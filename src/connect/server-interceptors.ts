import { create, type DescMessage, type DescMethod, type Message } from "@bufbuild/protobuf";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import {
  Code,
  ConnectError,
  createContextKey,
  type HandlerContext,
  type Interceptor,
  type StreamResponse,
  type UnaryResponse,
} from "@connectrpc/connect";
import type { MessageData } from "../service/index.js";
import { asUnknownFields, type Route, unload } from "./carrier.js";
import { type GuardOf, withGuard } from "./interceptor.js";
import { mapMessages, mapStream } from "./messages.js";

/** A handler of any kind. It takes and gives a message, or a stream of them. */
export type Handler = (input: never, context: HandlerContext) => unknown;

/**
 * Wraps a handler's response in the carrier's type. Connect would convert a value of any other type to an empty
 * carrier.
 */
interface Parcel extends Message {
  readonly response: MessageData;
}

/** Set once a call has passed our interceptors. */
const IS_GUARDED = createContextKey(false);

/** The plain data in each response whose `message` no interceptor has read, which can be encoded as it is. */
const unreadData = new WeakMap<UnaryResponse, MessageData>();

/** A server's own interceptors, between those that decode, check, filter and encode. */
export function surround(
  interceptors: readonly Interceptor[],
  routes: ReadonlyMap<DescMethod, Route>,
  guardOf: GuardOf,
): Interceptor[] {
  const serialize: Interceptor = (next) => async (request) => {
    const route = routes.get(request.method);
    if (route?.carrier !== request.method) return next(request);
    const guard = guardOf(route.method.parent);
    const encode = (response: MessageData): Message => ({
      $typeName: EmptySchema.typeName,
      $unknown: asUnknownFields(guard.encode(route.output, response)),
    });
    const response = await next(
      mapMessages(request, route.method, (carrier) => guard.decode(route.input, unload(carrier))),
    );
    if (response.stream) return mapMessages(response, route.carrier, encode);
    const { service, method, header, trailer } = response;
    return {
      stream: false,
      service,
      method,
      header,
      trailer,
      message: encode(unreadData.get(response) ?? response.message),
    };
  };

  const unwrap: Interceptor = (next) => async (request) => {
    request.contextValues.set(IS_GUARDED, true);
    const response = await next(request);
    const route = routes.get(response.method);
    if (route?.carrier !== response.method) return response;
    return mapMessages(response, route.method, (parcel) => (parcel as Parcel).response);
  };

  const own = interceptors.length > 0 ? [...interceptors, completeResponses] : [];
  return [serialize, ...withGuard(own, guardOf), unwrap];
}

/**
 * Turns a handler's plain data into the message that interceptors expect. Most never read a unary response, so that is
 * done on the first read.
 */
const completeResponses: Interceptor = (next) => async (request) => {
  const response = await next(request);
  const schema: DescMessage = request.method.output;
  if (response.stream)
    return mapMessages<StreamResponse>(response, request.method, (data) => create(schema, data));
  let { message } = response;
  const lazy: UnaryResponse = {
    ...response,
    get message() {
      if (unreadData.delete(lazy)) message = create(schema, message);
      return message;
    },
    set message(replacement) {
      unreadData.delete(lazy);
      message = replacement;
    },
  };
  unreadData.set(lazy, message);
  return lazy;
};

/** The handler, refusing to run unless the interceptors of {@link surround} have. */
export function guardedHandler(handler: Handler): Handler {
  return (input, context) => {
    if (context.values.get(IS_GUARDED)) return handler(input, context);
    const problem =
      "the interceptors that withFieldwise returned were replaced: put your own in its first argument";
    throw new ConnectError(problem, Code.Internal);
  };
}

/** Adapts a method's handler to the stand-in method that Connect is given for it. */
export function carrierHandler(method: DescMethod, handler: Handler): Handler {
  const wrap = (response: MessageData | undefined): Parcel => ({
    $typeName: EmptySchema.typeName,
    response: response ?? {},
  });
  const call: Handler = (input, context) => handler(input, { ...context, method });
  return method.methodKind === "server_streaming" || method.methodKind === "bidi_streaming"
    ? (input, context) => mapStream(call(input, context) as AsyncIterable<MessageData>, wrap)
    : async (input, context) => wrap((await call(input, context)) as MessageData | undefined);
}
