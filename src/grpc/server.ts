import {
  create,
  type DescMethod,
  type DescService,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type {
  MethodDefinition,
  Server,
  ServerDuplexStream,
  ServerReadableStream,
  ServerUnaryCall,
  ServerWritableStream,
  sendUnaryData,
  UntypedServiceImplementation,
} from "@grpc/grpc-js";
import {
  type CallGuard,
  type CallOptions,
  codecsByMethod,
  createCallGuard,
  type MessageData,
  type MethodCodecs,
} from "../service/index.js";
import type { ServiceCodecs } from "../wire/index.js";
import { type Call, type Handler, type MethodContext, respondOnce, respondWithStream } from "./calls.js";
import { methodDefinition } from "./definition.js";
import { errorFromStatus, toBuffer } from "./errors.js";

/** A handler returns its response, or takes grpc-js's callback and returns nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: `undefined` would refuse a function that ends without a return
type Answer<Response> = Response | void | Promise<Response | void>;

/** The handler of a method, by the method's kind. One that streams is an async generator, or writes to the call. */
interface Handlers<Request, Response> {
  unary: (call: ServerUnaryCall<Request, Response>, callback: sendUnaryData<Response>) => Answer<Response>;
  client_streaming: (
    call: ServerReadableStream<Request, Response>,
    callback: sendUnaryData<Response>,
  ) => Answer<Response>;
  server_streaming: (
    call: ServerWritableStream<Request, Response>,
  ) => Answer<AsyncIterableIterator<Response>>;
  bidi_streaming: (call: ServerDuplexStream<Request, Response>) => Answer<AsyncIterableIterator<Response>>;
}

type HandlerOf<Method extends DescMethod> = Handlers<
  MessageShape<Method["input"]>,
  MessageInitShape<Method["output"]>
>[Method["methodKind"]];

/** The handlers of a service. A method that has none answers UNIMPLEMENTED. */
export type GrpcHandlers<Service extends DescService> = {
  readonly [Name in keyof Service["method"]]?: HandlerOf<Service["method"][Name]>;
};

/** The last argument of {@link addService}. */
export interface GrpcServiceOptions extends CallOptions {
  /** Gets each error that the caller only sees as INTERNAL. The default is `console.error`. */
  readonly onError?: ((error: unknown, method: DescMethod) => void) | undefined;
}

/**
 * Adds a service to a grpc-js server, with its generated codecs, the request check and the response filter.
 *
 * @example
 * addService(server, HypercomputeClusterCodecs, { getCluster: ({ request }) => load(request.name) }, { resources: [clusters] });
 */
export function addService<Service extends DescService>(
  server: Server,
  codecs: ServiceCodecs<Service>,
  handlers: NoInfer<GrpcHandlers<Service>>,
  { onError = logError, ...options }: GrpcServiceOptions = {},
): void {
  const methods = codecsByMethod([codecs]);
  const guard = createCallGuard([codecs.service], options, errorFromStatus);
  const definition: Record<string, MethodDefinition<MessageData, MessageData>> = {};
  const implementation: UntypedServiceImplementation = {};
  for (const [method, methodCodecs] of methods) {
    const served = serve(method, methodCodecs, guard, (error) => onError(error, method));
    definition[method.localName] = served.definition;
    // Like grpc-js, this accepts a handler under the method's name in the schema too.
    const byName = handlers as Partial<Record<string, Handler>>;
    const handler = (byName[method.localName] ?? byName[method.name])?.bind(handlers);
    if (handler === undefined) continue;
    const respond = served.definition.responseStream ? respondWithStream : respondOnce;
    implementation[method.localName] = (call: unknown, callback: sendUnaryData<MessageData>) =>
      respond(served, handler, call as Call, callback);
  }
  server.addService(definition, implementation);
}

function serve(
  method: DescMethod,
  codecs: MethodCodecs,
  guard: CallGuard,
  report: MethodContext["report"],
): MethodContext & { readonly definition: MethodDefinition<MessageData, MessageData> } {
  // grpc-js answers INTERNAL when a deserializer throws. So an empty request stands in, and is refused on arrival.
  const unreadable = new WeakMap<Message, unknown>();
  return {
    method,
    guard,
    report,
    admit(request, index) {
      if (unreadable.has(request)) throw unreadable.get(request);
      guard.admit(method, request, index);
    },
    definition: {
      ...methodDefinition(method, codecs),
      requestDeserialize(bytes) {
        try {
          return guard.decode(codecs.input, bytes);
        } catch (error) {
          const standIn = create(method.input);
          unreadable.set(standIn, error);
          return standIn;
        }
      },
      responseSerialize(response) {
        try {
          return toBuffer(guard.encode(codecs.output, guard.release(method, response)));
        } catch (error) {
          report(error);
          throw error;
        }
      },
    },
  };
}

function logError(error: unknown, { parent, name }: DescMethod): void {
  console.error(`${parent.typeName}.${name} failed:`, error);
}
