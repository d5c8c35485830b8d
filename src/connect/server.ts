import { createMutableRegistry, createRegistry, type DescMethod, type DescService } from "@bufbuild/protobuf";
import {
  type ConnectRouter,
  type ConnectRouterOptions,
  createServiceImplSpec,
  type HandlerContext,
  type MethodImpl,
} from "@connectrpc/connect";
import { FieldwiseError } from "../core/index.js";
import { type CallGuard, type CallOptions, createCallGuard } from "../service/index.js";
import type { ServiceCodecs } from "../wire/index.js";
import { expectDefaultBinaryOptions, type Route, routesOf } from "./carrier.js";
import { errorFromStatus } from "./errors.js";
import {
  type Compression,
  type HttpRequest,
  type Screen,
  screenBody,
  screenCompression,
  screenQuery,
} from "./screening.js";
import { carrierHandler, guardedHandler, type Handler, surround } from "./server-interceptors.js";
import { STRICT_JSON } from "./server-options.js";

/** The default of gRPC servers. Connect's own is 4 GiB. */
const READ_MAX_BYTES = 4 * 2 ** 20;

/** The second argument of {@link withFieldwise}. */
export interface FieldwiseServerOptions extends CallOptions {
  /** Generated tables, such as `HypercomputeClusterCodecs`. A service without one is serialized by Connect. */
  readonly codecs?: readonly ServiceCodecs[] | undefined;
}

/** What all of Connect's server adapters take. */
export interface AdapterOptions extends ConnectRouterOptions {
  routes?: (router: ConnectRouter) => unknown;
}

/** The options of a router, or of one of its services. Newer versions of Connect have a `requestGate`. */
type RouterOptions = ConnectRouterOptions & { requestGate?: (context: HandlerContext) => unknown };

/**
 * The options of a Connect server, changed so that each service in `routes` checks its requests, filters its
 * responses and uses its generated codecs. Handlers and interceptors stay as they are.
 *
 * @example
 * connectNodeAdapter(withFieldwise({ routes }, { codecs: [HypercomputeClusterCodecs], resources: [clusters] }));
 */
export function withFieldwise<Options extends AdapterOptions>(
  options: Options & Required<Pick<AdapterOptions, "routes">>,
  fieldwiseOptions: FieldwiseServerOptions = {},
): Options {
  // Connect would ignore these, and a secret that only a resource knows of would be sent.
  const misplaced = ["codecs", "resources", "behaviors", "registry", "maxMessages"].find(
    (name) => name in options,
  );
  if (misplaced !== undefined) {
    throw new FieldwiseError("INVALID_ARGUMENT", `withFieldwise takes ${misplaced} in its second argument`);
  }
  const server = new Server(fieldwiseOptions);
  return {
    ...server.adapt({ interceptors: [], jsonOptions: {}, ...options }),
    readMaxBytes: options.readMaxBytes ?? READ_MAX_BYTES,
    // An adapter adds its default compression algorithms to its options, and then calls `routes` as a method of them.
    // So `this` has the algorithms. Any other algorithm is refused, because its output could not be screened.
    routes(this: ConnectRouterOptions | undefined, router: ConnectRouter) {
      options.routes(server.wrap(router, (this ?? options).acceptCompression ?? []));
      // Bad options should fail now, not at the first call.
      server.guard();
    },
  };
}

/** What the services of one server share. */
class Server {
  /** The known types. Connect needs the registry before `routes` has named the services, so it is filled later. */
  readonly #registry = createMutableRegistry();
  readonly #routes: ReadonlyMap<DescMethod, Route>;
  readonly #services = new Set<DescService>();
  #options: CallOptions;
  #guard: CallGuard | undefined;

  constructor({ codecs = [], ...options }: FieldwiseServerOptions) {
    this.#routes = routesOf(codecs);
    this.#options = options;
  }

  /** One guard serves all the services, as an operation of one can hold a type of another. */
  guard(): CallGuard {
    if (this.#guard === undefined) {
      this.#guard = createCallGuard([...this.#services], this.#options, errorFromStatus);
      for (const type of this.#guard.registry) this.#registry.add(type);
    }
    return this.#guard;
  }

  /** The options of the router or of one service, with ours merged into those that they set. */
  adapt<Options extends RouterOptions>(options: Options): Options {
    const { interceptors, jsonOptions, binaryOptions, requestGate } = options;
    if (this.#routes.size > 0) expectDefaultBinaryOptions(binaryOptions);
    if (jsonOptions?.registry !== undefined) {
      const registry = createRegistry(jsonOptions.registry, this.#options.registry ?? createRegistry());
      this.#options = { ...this.#options, registry };
    }
    const realMethod = ({ method }: HandlerContext): DescMethod => this.#routes.get(method)?.method ?? method;
    return {
      ...options,
      ...("interceptors" in options && {
        interceptors: surround(interceptors ?? [], this.#routes, () => this.guard()),
      }),
      ...("jsonOptions" in options && {
        jsonOptions: { ...STRICT_JSON, ...jsonOptions, registry: this.#registry },
      }),
      ...(requestGate && {
        requestGate: (context: HandlerContext) => requestGate({ ...context, method: realMethod(context) }),
      }),
    };
  }

  /** A router that registers each method with `router`, wrapped in the checks and the codecs. */
  wrap(router: ConnectRouter, compressions: Compression[]): ConnectRouter {
    const register = (
      handlers: readonly { method: DescMethod; impl: Handler }[],
      given?: RouterOptions,
    ): ConnectRouter => {
      const options = given && this.adapt(given);
      for (const { method, impl } of handlers) {
        this.#services.add(method.parent);
        router.handlers.push(this.#httpHandler(router, method, guardedHandler(impl), options, compressions));
      }
      this.#guard = undefined;
      return wrapper;
    };
    const wrapper: ConnectRouter = {
      handlers: router.handlers,
      service: (service, impl, options) =>
        register(Object.values(createServiceImplSpec(service, impl).methods), options),
      rpc: (method, impl, options) => register([{ method, impl }], options),
    };
    return wrapper;
  }

  /** Connect makes one HTTP handler for JSON and one for the binary format. This one picks between them. */
  #httpHandler(
    router: ConnectRouter,
    method: DescMethod,
    handler: Handler,
    options: RouterOptions | undefined,
    compressions: Compression[],
  ): HttpHandler {
    const stock = buildHandler(router, method, handler, options);
    const screened = (target: DescMethod, handler: Handler, screen: Screen): HandleHttp => {
      const accepted = (options?.acceptCompression ?? compressions).map((each) =>
        screenCompression(each, screen),
      );
      const built = buildHandler(router, target, handler, {
        ...options,
        acceptCompression: accepted,
        // A carrier needs its unknown fields, whatever the router's own options say.
        ...(target !== method && { binaryOptions: {} }),
        // Given any options for a method, Connect forgets which protocols the router has switched off.
        connect: stock.protocolNames.includes("connect"),
        grpc: stock.protocolNames.includes("grpc"),
        grpcWeb: stock.protocolNames.includes("grpc-web"),
      });
      const takesGet = stock.allowedMethods.includes("GET");
      return (request) =>
        built(
          takesGet && request.method === "GET" ? screenQuery(request, screen) : screenBody(request, screen),
        );
    };

    const target = this.#routes.get(method)?.carrier ?? method;
    const json = screened(method, handler, (bytes) => this.guard().screenJson(bytes));
    const binary = screened(target, target === method ? handler : carrierHandler(method, handler), (bytes) =>
      this.guard().screenBinary(target.input, bytes),
    );
    const handle: HandleHttp = (request) => (isJson(request) ? json(request) : binary(request));
    return Object.assign(handle, stock);
  }
}

type HandleHttp = (request: HttpRequest) => ReturnType<HttpHandler>;
type HttpHandler = ConnectRouter["handlers"][number];

/** The HTTP handler that a router makes for a method, without leaving it registered. */
function buildHandler(
  router: ConnectRouter,
  method: DescMethod,
  handler: Handler,
  options: RouterOptions | undefined,
): HttpHandler {
  return router.rpc(method, handler as MethodImpl<DescMethod>, options).handlers.pop() as HttpHandler;
}

function isJson({ method, url, header }: HttpRequest): boolean {
  if (method === "GET") return new URL(url).searchParams.get("encoding") !== "proto";
  return /json/i.test(header.get("Content-Type") ?? "");
}
