import { create } from "@bufbuild/protobuf";
import { ClusterDeviceFiltersSchema } from "fieldwise/tensorflow";

/** Filters with one job for each `[name, { task: filters }]`, unchecked. */
export function filtersOf(...jobs) {
  return create(ClusterDeviceFiltersSchema, {
    jobs: jobs.map(([name, tasks]) => ({
      name,
      tasks: Object.fromEntries(
        Object.entries(tasks).map(([task, deviceFilters]) => [task, { deviceFilters }]),
      ),
    })),
  });
}
