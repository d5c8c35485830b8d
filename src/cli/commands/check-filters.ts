import { create, type DescMessage, isMessage, type Message } from "@bufbuild/protobuf";
import { pathToString } from "@bufbuild/protobuf/reflect";
import { type ClusterDef, ClusterDefSchema } from "../../../gen/tensorflow/core/protobuf/cluster_pb.js";
import {
  type ClusterDeviceFilters,
  ClusterDeviceFiltersSchema,
  type JobDeviceFilters,
  JobDeviceFiltersSchema,
  TaskDeviceFiltersSchema,
} from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { type DeviceFilterFinding, validateDeviceFilters } from "../../apis/tensorflow/index.js";
import { withFieldPath } from "../../core/index.js";
import { usageError } from "../errors.js";
import { formatOf, openFiles, readInput } from "../io/index.js";
import type { InputOptions } from "../options.js";
import { loadSchema } from "../schema/load.js";

/** The types that have TensorFlow's checks, and the steps that lead to each, as in `jobs[0].tasks[0]`. */
const DEPTHS = new Map<string, number>([
  [ClusterDeviceFiltersSchema.typeName, 0],
  [JobDeviceFiltersSchema.typeName, 2],
  [TaskDeviceFiltersSchema.typeName, 4],
]);

/** TensorFlow's checks for messages of a type, or none if it holds no device filters. */
export async function filterChecks(
  desc: DescMessage,
  options: InputOptions & { readonly cluster?: string },
): Promise<(message: Message) => DeviceFilterFinding[]> {
  const depth = DEPTHS.get(desc.typeName);
  if (depth === undefined) {
    return options.cluster === undefined
      ? () => []
      : usageError("--cluster is only for TensorFlow's device filters");
  }
  const cluster = options.cluster === undefined ? undefined : await readCluster(options.cluster, options);
  return (message) =>
    validateDeviceFilters(enclose(message), cluster)
      .filter(({ fieldPath }) => fieldPath.length > depth)
      .map((found) => {
        const fieldPath = found.fieldPath.slice(depth);
        const path = pathToString(fieldPath);
        const message = path + found.message.slice(found.path.length);
        return withFieldPath({ ...found, path, message }, () => fieldPath);
      });
}

function enclose(message: Message): ClusterDeviceFilters {
  if (isMessage(message, ClusterDeviceFiltersSchema)) return message;
  const job = isMessage(message, TaskDeviceFiltersSchema)
    ? { name: "job", tasks: { 0: message } }
    : (message as JobDeviceFilters);
  return create(ClusterDeviceFiltersSchema, { jobs: [job] });
}

async function readCluster(path: string, { from }: InputOptions): Promise<ClusterDef> {
  const [source] = await openFiles([path], { from: formatOf(path) ?? from });
  return readInput(source, await loadSchema(ClusterDefSchema.typeName, undefined)).message as ClusterDef;
}
