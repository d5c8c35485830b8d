import type { DescService } from "@bufbuild/protobuf";
import type { ConnectRouterOptions, Interceptor } from "@connectrpc/connect";
import type { FieldwiseOptions } from "../service/index.js";
import { createServiceRegistry } from "../service/index.js";
import { createFieldwiseInterceptor } from "./interceptor.js";

/** The default of gRPC servers. Connect's own is 4 GiB. */
const READ_MAX_BYTES = 4 * 2 ** 20;

/** The argument of {@link createServerOptions}. */
export interface ServerOptions extends FieldwiseOptions {
  /** Your own interceptors. They see a request before it is checked, so authentication comes first. */
  readonly interceptors?: readonly Interceptor[];
}

/**
 * Options to spread into any Connect adapter or router: the interceptor, JSON that refuses unknown keys
 * and can carry an `Any`, and a limit of 4 MiB on a request.
 */
export function createServerOptions(
  services: readonly DescService[],
  { interceptors = [], ...options }: ServerOptions = {},
): Required<Pick<ConnectRouterOptions, "interceptors" | "jsonOptions" | "readMaxBytes">> {
  const registry = createServiceRegistry(services, options.registry);
  return {
    interceptors: [...interceptors, createFieldwiseInterceptor({ ...options, registry })],
    // Ignoring a misspelled key would clear the masked field that the caller meant to set.
    jsonOptions: { registry, ignoreUnknownFields: false },
    readMaxBytes: READ_MAX_BYTES,
  };
}
