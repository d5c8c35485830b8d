import type { DescService, Registry } from "@bufbuild/protobuf";
import type { ConnectRouterOptions, Interceptor } from "@connectrpc/connect";
import { createCallGuard, type FieldwiseOptions } from "../service/index.js";
import { errorFromStatus } from "./errors.js";
import { withGuard } from "./interceptor.js";

/** The argument of {@link createServerOptions}. */
export interface ServerOptions extends FieldwiseOptions {
  /** Your own interceptors. They see a request before it is checked, so authentication comes first. */
  readonly interceptors?: readonly Interceptor[];
}

/**
 * The checks as options for a router that you do not fill through `routes`, where `withFieldwise` does not fit.
 * Messages are encoded and decoded by Connect.
 *
 * @example
 * const router = createConnectRouter(createServerOptions([HypercomputeCluster], { resources: [clusters] }));
 */
export function createServerOptions(
  services: readonly DescService[],
  { interceptors = [], ...options }: ServerOptions = {},
): Required<Pick<ConnectRouterOptions, "interceptors" | "jsonOptions" | "readMaxBytes">> {
  const guard = createCallGuard(services, options, errorFromStatus);
  return { ...safeDefaults(guard.registry), interceptors: withGuard(interceptors, () => guard) };
}

/** What a server should have in place of Connect's defaults. */
export function safeDefaults(
  registry: Registry,
): Required<Pick<ConnectRouterOptions, "jsonOptions" | "readMaxBytes">> {
  return {
    // Ignoring a misspelled key would clear the masked field that the caller meant to set.
    jsonOptions: { registry, ignoreUnknownFields: false },
    // The default of gRPC servers. Connect's own is 4 GiB.
    readMaxBytes: 4 * 2 ** 20,
  };
}
