import type { DescMessage, DescService, Message } from "@bufbuild/protobuf";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { isFieldwiseError } from "../core/index.js";
import {
  annotationsOf,
  createRequestCheck,
  createResponseFilter,
  createServiceRegistry,
  type FieldwiseOptions,
  opensSession,
  type ResponseFilter,
} from "../service/index.js";
import { summarize, toConnectError } from "./errors.js";

/**
 * An interceptor for the unary and streaming calls of any service. It refuses a request that lacks a REQUIRED
 * field or has an invalid update mask, and drops INPUT_ONLY fields from responses, also inside an `Any`. It
 * changes neither the request nor the handler's response object.
 *
 * An interceptor cannot set Connect's JSON options, whose defaults lose data: see `createServerOptions`.
 */
export function createFieldwiseInterceptor(options: FieldwiseOptions = {}): Interceptor {
  const check = createRequestCheck(options);
  const annotations = annotationsOf(options);
  const filters = new WeakMap<DescService, ResponseFilter>();

  function admit(schema: DescMessage, request: Message, followUp: boolean): Message {
    try {
      const violations = check(schema, request, { followUp });
      if (violations.length > 0) throw toConnectError(violations);
      return request;
    } catch (error) {
      throw withCode(error, Code.InvalidArgument);
    }
  }

  function release(service: DescService, schema: DescMessage, response: Message): Message {
    let filter = filters.get(service);
    if (filter === undefined) {
      filter = createResponseFilter(createServiceRegistry([service], options.registry), annotations);
      filters.set(service, filter);
    }
    try {
      return filter(schema, response);
    } catch (error) {
      throw withCode(error, Code.Internal);
    }
  }

  return (next) => async (request) => {
    const { input, output, parent } = request.method;
    if (!request.stream) admit(input, request.message, false);
    const isSession = request.stream && opensSession(request.method, annotations.behaviorsOf);
    const response = await next(
      request.stream
        ? {
            ...request,
            message: mapStream(request.message, (each, index) => admit(input, each, isSession && index > 0)),
          }
        : request,
    );
    if (response.stream) {
      return { ...response, message: mapStream(response.message, (each) => release(parent, output, each)) };
    }
    const message = release(parent, output, response.message);
    return message === response.message ? response : { ...response, message };
  };
}

async function* mapStream(
  messages: AsyncIterable<Message>,
  map: (message: Message, index: number) => Message,
): AsyncIterable<Message> {
  let index = 0;
  for await (const message of messages) yield map(message, index++);
}

/** Connect would report a `FieldwiseError` as "internal error", and nothing else. */
function withCode(error: unknown, code: Code): unknown {
  return isFieldwiseError(error)
    ? new ConnectError(summarize(error.message), code, undefined, undefined, error)
    : error;
}
