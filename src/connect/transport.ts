import { create, type DescMethod, type Message, type UnknownField } from "@bufbuild/protobuf";
import { BytesValueSchema } from "@bufbuild/protobuf/wkt";
import {
  Code,
  ConnectError,
  type ConnectRouterOptions,
  type Interceptor,
  type Transport,
} from "@connectrpc/connect";
import { createServiceRegistry, type MessageData } from "../service/index.js";
import type { ServiceCodecs } from "../wire/index.js";
import { asUnknownFields, expectDefaultBinaryOptions, type Route, routesOf, unload } from "./carrier.js";
import { mapMessages, mapStream } from "./messages.js";

/** The options that all of Connect's transports have in common, as far as they matter here. */
interface TransportOptions
  extends Pick<ConnectRouterOptions, "binaryOptions" | "jsonOptions" | "interceptors"> {
  useBinaryFormat?: boolean;
}

const NO_BYTES = new Uint8Array(0);

/**
 * One of Connect's transports, made to encode and decode with generated codecs. Its interceptors and its callers see
 * the real methods and messages, and services without codecs work as before. It uses the binary format unless
 * `useBinaryFormat` is false. In JSON, it knows the types that the services can send in an `Any`.
 *
 * @example
 * const transport = createCodecTransport(createGrpcTransport, { baseUrl, codecs: [HypercomputeClusterCodecs] });
 * const client = createClient(HypercomputeCluster, transport);
 */
export function createCodecTransport<Options extends TransportOptions>(
  createTransport: (options: Options) => Transport,
  options: NoInfer<Options> & { readonly codecs: readonly ServiceCodecs[] },
): Transport {
  const { codecs, interceptors = [], jsonOptions } = options;
  const routes = routesOf(codecs, BytesValueSchema);
  if (options.useBinaryFormat === false) {
    const registry = createServiceRegistry(
      codecs.map(({ service }) => service),
      jsonOptions?.registry,
    );
    return createTransport({ ...options, jsonOptions: { ...jsonOptions, registry } });
  }
  expectDefaultBinaryOptions(options.binaryOptions);

  // A `createTransport` that drops or replaces our options would send every message as an empty one. So a carrier
  // has one field, which throws when it is read for sending unless our interceptor and binary options are in use.
  let usesOurOptions = false;
  class Carrier {
    readonly $typeName = BytesValueSchema.typeName;
    constructor(
      readonly request: MessageData,
      readonly $unknown?: UnknownField[],
    ) {}
    get value(): Uint8Array {
      if (usesOurOptions && this.$unknown !== undefined) return NO_BYTES;
      throw new Error("the function given to createCodecTransport has to pass its options on unchanged");
    }
  }

  const reveal: Interceptor = (next) => (request) => {
    const method = routes.get(request.method)?.method;
    if (method === undefined) return next(request);
    return next(
      mapMessages(request, method, (carrier) => {
        const data = (carrier as Message & Carrier).request;
        return interceptors.length === 0 ? data : create(method.input, data);
      }),
    );
  };
  const serialize: Interceptor = (next) => async (request) => {
    const route = routes.get(request.method);
    if (route === undefined) return next(request);
    const response = await next(
      mapMessages(
        request,
        route.method,
        (message) => new Carrier(message, asUnknownFields(encode(route, message))),
      ),
    );
    return mapMessages(response, route.method, (carrier) => decode(route, carrier));
  };

  const transport = createTransport({
    ...options,
    useBinaryFormat: true,
    interceptors: [reveal, ...interceptors, serialize],
    binaryOptions: {
      get readUnknownFields() {
        usesOurOptions = true;
        return true;
      },
    },
  });
  usesOurOptions = false;

  const carrierOf = <Method extends DescMethod>(method: Method): Method | undefined =>
    routes.get(method)?.carrier as Method | undefined;
  const load = <Request extends MessageData>(request: Request): Request =>
    new Carrier(request ?? {}) as Carrier & Request;
  return {
    unary(method, signal, timeoutMs, header, input, values) {
      const carrier = carrierOf(method);
      return transport.unary(
        carrier ?? method,
        signal,
        timeoutMs,
        header,
        carrier ? load(input) : input,
        values,
      );
    },
    stream(method, signal, timeoutMs, header, input, values) {
      const carrier = carrierOf(method);
      return transport.stream(
        carrier ?? method,
        signal,
        timeoutMs,
        header,
        carrier ? mapStream(input, load) : input,
        values,
      );
    },
  };
}

function encode({ input }: Route, request: Message): Uint8Array {
  try {
    return input.toBinary(request);
  } catch (error) {
    throw ConnectError.from(error, Code.Internal);
  }
}

function decode({ output }: Route, carrier: Message): Message {
  try {
    return output.fromBinary(unload(carrier));
  } catch (error) {
    throw ConnectError.from(error, Code.Internal);
  }
}
