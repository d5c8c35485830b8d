import {
  create,
  type DescMethod,
  type DescService,
  type Message,
  type MessageInitShape,
  type MessageShape,
  type UnknownField,
} from "@bufbuild/protobuf";
import { WireType } from "@bufbuild/protobuf/wire";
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
import { type CallOptions, codecsByMethod, createCallGuard, type MessageData } from "../service/index.js";
import type { ServiceCodecs } from "../wire/index.js";
import { type Call, type Handler, type MethodContext, respondOnce, respondWithStream } from "./calls.js";
import { type GrpcDefinition, methodDefinition } from "./definition.js";
import { errorFromStatus, toBuffer } from "./errors.js";

type Definition = MethodDefinition<MessageData, MessageData>;

/** A field number that no schema may use. */
const RESERVED_NUMBER = 19_000;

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

/** The last argument of {@link addService} and {@link createServiceDefinition}. */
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
  options: GrpcServiceOptions = {},
): void {
  const definition: Record<string, Definition> = {};
  const implementation: UntypedServiceImplementation = {};
  for (const served of serve(codecs, options)) {
    const { method } = served;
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

/**
 * A service's definition, for code that takes one in place of a server. Its serializers check requests and filter
 * responses. They cannot set a status or see an error, so prefer {@link addService}: here a refused request is INTERNAL
 * to the caller, and goes to `onError`.
 *
 * @example
 * server.addService(createServiceDefinition(HypercomputeClusterCodecs, { resources: [clusters] }), implementation);
 */
export function createServiceDefinition<Service extends DescService>(
  codecs: ServiceCodecs<Service>,
  options: GrpcServiceOptions = {},
): GrpcDefinition<Service> {
  const methods = serve(codecs, options).map(({ method, definition, admit, report }) => {
    const requestDeserialize = reporting(report, (bytes: Buffer) => {
      const request = definition.requestDeserialize(bytes) as Message;
      // A deserializer cannot tell a stream's first request from the later ones.
      admit(request, definition.requestStream ? 1 : 0);
      return request;
    });
    return [method.localName, { ...definition, requestDeserialize }];
  });
  return Object.fromEntries(methods);
}

function serve(
  table: ServiceCodecs,
  { onError = logError, ...options }: GrpcServiceOptions,
): (MethodContext & { readonly definition: Definition })[] {
  const methods = codecsByMethod([table]);
  const guard = createCallGuard([table.service], options, errorFromStatus);
  // grpc-js answers INTERNAL when a deserializer throws. So an empty request stands in, and is refused on arrival.
  // It is known by an unknown field, which stays with it when an interceptor copies it.
  const unreadable = new WeakMap<UnknownField, unknown>();

  return Array.from(methods, ([method, codecs]) => {
    const report = (error: unknown): void => onError(error, method);
    return {
      method,
      guard,
      report,
      admit(request, index) {
        const mark = request.$unknown?.[0];
        if (mark !== undefined && unreadable.has(mark)) throw unreadable.get(mark);
        guard.admit(method, request, index);
      },
      definition: {
        ...methodDefinition(method, codecs),
        requestDeserialize(bytes) {
          try {
            return guard.decode(codecs.input, bytes);
          } catch (error) {
            const mark = { no: RESERVED_NUMBER, wireType: WireType.Varint, data: Uint8Array.of(0) };
            unreadable.set(mark, error);
            return { ...create(method.input), $unknown: [mark] };
          }
        },
        responseSerialize: reporting(report, (response: MessageData) =>
          toBuffer(guard.encode(codecs.output, guard.release(method, response))),
        ),
      },
    };
  });
}

/** grpc-js drops the error that a serializer throws, so this reports it first. */
function reporting<From, To>(
  report: MethodContext["report"],
  convert: (value: From) => To,
): (value: From) => To {
  return (value) => {
    try {
      return convert(value);
    } catch (error) {
      report(error);
      throw error;
    }
  };
}

function logError(error: unknown, { parent, name }: DescMethod): void {
  console.error(`${parent.typeName}.${name} failed:`, error);
}
