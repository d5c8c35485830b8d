import { create } from "@bufbuild/protobuf";
import {
  type ClusterDeviceFilters,
  ClusterDeviceFiltersSchema,
} from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { FieldwiseError } from "../../core/index.js";
import { assertList, formatDeviceName, parseDeviceName } from "./device-name.js";

/** Collects filters task by task, like `tf.config.experimental.ClusterDeviceFilters`. */
export interface DeviceFiltersBuilder {
  /** Replaces a task's filters. Throws at once, changing nothing, for a bad job name, task or filter. */
  set(job: string, task: number, filters: readonly string[]): DeviceFiltersBuilder;
  /** A new message with the jobs sorted by name. As in TensorFlow, a task with an empty list gets no entry. */
  build(): ClusterDeviceFilters;
}

/**
 * A builder with no filters yet.
 *
 * @example
 * const filters = createDeviceFiltersBuilder().set("worker", 0, ["/job:ps"]).build();
 */
export function createDeviceFiltersBuilder(): DeviceFiltersBuilder {
  const jobs = new Map<string, Map<number, readonly string[]>>();
  const builder: DeviceFiltersBuilder = {
    set(job, task, filters) {
      if (typeof job !== "string" || typeof task !== "number") {
        throw new FieldwiseError("INVALID_ARGUMENT", "expected a job's name and a task's number");
      }
      assertList("filters", filters);
      // Each of these throws for what TensorFlow would refuse only when the cluster starts.
      formatDeviceName({ job, task });
      for (const filter of filters) parseDeviceName(filter);
      jobs.set(job, (jobs.get(job) ?? new Map()).set(task, [...filters]));
      return builder;
    },
    build: () =>
      create(ClusterDeviceFiltersSchema, {
        jobs: [...jobs]
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([name, tasks]) => ({
            name,
            tasks: Object.fromEntries(
              [...tasks]
                .filter(([, filters]) => filters.length > 0)
                .map(([task, filters]) => [task, { deviceFilters: [...filters] }]),
            ),
          })),
      }),
  };
  return builder;
}
