import { createRegistry, type DescService, type Registry } from "@bufbuild/protobuf";
import { BadRequestSchema } from "../../gen/google/rpc/error_details_pb.js";
import { FieldwiseError } from "../core/index.js";
import { withImports } from "../schema/index.js";

/**
 * Every type in the services' files and their imports, `google.rpc.BadRequest`, and those of `extra`,
 * which win. A client needs it as `jsonOptions.registry` to read an operation in JSON.
 */
export function createServiceRegistry(services: readonly DescService[], extra?: Registry): Registry {
  if (!Array.isArray(services) || !services.every((service) => service?.kind === "service")) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      "expected a list of services, such as [HypercomputeCluster]",
    );
  }
  const files = withImports([BadRequestSchema.file, ...services.map(({ file }) => file)]);
  return createRegistry(...files, extra ?? createRegistry());
}
