import type { DescService } from "@bufbuild/protobuf";
import type { ConnectRouterOptions, Interceptor } from "@connectrpc/connect";
import { createCallGuard, type FieldwiseOptions } from "../service/index.js";
import { errorFromStatus } from "./errors.js";
import { withGuard } from "./interceptor.js";

/** Ignoring a misspelled key, as Connect does, would clear the masked field that the caller meant to set. */
export const STRICT_JSON = { ignoreUnknownFields: false };

/** The argument of {@link createServerOptions}. */
export interface ServerOptions extends FieldwiseOptions {
  /** Your own interceptors. They see a request before it is checked, so authentication comes first. */
  readonly interceptors?: readonly Interceptor[];
}

/**
 * The checks as options for a router that you do not fill through `routes`, where `withFieldwise` does not fit.
 * Connect decodes each request before it can be checked, so a request may have 1 MiB.
 *
 * @example
 * const router = createConnectRouter(createServerOptions([HypercomputeCluster], { resources: [clusters] }));
 */
export function createServerOptions(
  services: readonly DescService[],
  { interceptors = [], ...options }: ServerOptions = {},
): Required<Pick<ConnectRouterOptions, "interceptors" | "jsonOptions" | "readMaxBytes">> {
  const guard = createCallGuard(services, options, errorFromStatus);
  return {
    interceptors: withGuard(interceptors, () => guard),
    jsonOptions: { ...STRICT_JSON, registry: guard.registry },
    // Options cannot count a request's messages, so only its size bounds memory: 1 MiB can decode into 100 MB.
    readMaxBytes: 2 ** 20,
  };
}
