import type { DescMethod } from "@bufbuild/protobuf";
import type { Codec, ServiceCodecs } from "../wire/index.js";
import { expectList } from "./options.js";

/** The codecs of one method. */
export interface MethodCodecs {
  readonly input: Codec;
  readonly output: Codec;
}

/**
 * The codecs in generated tables, by method.
 *
 * @example
 * codecsByMethod([HypercomputeClusterCodecs]).get(HypercomputeCluster.method.getCluster).output;
 */
export function codecsByMethod(tables: readonly ServiceCodecs[]): Map<DescMethod, MethodCodecs> {
  expectList(
    tables,
    (table) => table?.service?.kind === "service",
    "codec tables, such as [HypercomputeClusterCodecs]",
  );
  return new Map(
    tables.flatMap(({ service, methods }) =>
      service.methods.flatMap((method) => {
        const codecs = methods[method.localName];
        return codecs === undefined ? [] : [[method, codecs] as const];
      }),
    ),
  );
}
