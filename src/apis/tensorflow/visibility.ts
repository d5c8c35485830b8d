// Which devices a task sees, as TensorFlow's runtime decides it.
import type { ClusterDeviceFilters } from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { FieldwiseError, quote } from "../../core/index.js";
import { DeviceIndex } from "./device-index.js";
import { parseDeviceName } from "./device-name.js";
import { validateDeviceFilters } from "./validate.js";

/**
 * Those of `deviceNames` that a task sees, in their order. `taskName` needs a job and a task; its replica
 * defaults to 0. Throws for a malformed name, and for an error in any task's filters, as TensorFlow would.
 *
 * Each call reads all of its arguments. To ask about many tasks, use {@link createDeviceVisibility}.
 *
 * @example
 * visibleDevices(filters, "/job:worker/task:0", ["/job:ps/task:0/device:CPU:0"]);
 */
export function visibleDevices(
  filters: ClusterDeviceFilters,
  taskName: string,
  deviceNames: readonly string[],
): string[] {
  return createDeviceVisibility(filters, deviceNames)(taskName);
}

/**
 * {@link visibleDevices} for many tasks of one cluster. It checks, copies and indexes the arguments once,
 * so later changes to them have no effect, and each answer takes time in proportion to its length.
 *
 * @example
 * const visibleTo = createDeviceVisibility(filters, deviceNames);
 * for (const task of [0, 1, 2]) console.log(visibleTo(`/job:worker/task:${task}`));
 */
export function createDeviceVisibility(
  filters: ClusterDeviceFilters,
  deviceNames: readonly string[],
): (taskName: string) => string[] {
  const error = validateDeviceFilters(filters).find(({ severity }) => severity === "error");
  if (error) throw new FieldwiseError("INVALID_VALUE", error.message, { path: error.path });
  const byTask = filtersByTask(filters);
  const devices = new DeviceIndex(deviceNames);

  return (taskName) => {
    const { job, replica = 0, task } = parseDeviceName(taskName);
    if (job === undefined || task === undefined) {
      const message = `${quote(taskName)} names no task: expected /job:NAME/task:N`;
      throw new FieldwiseError("INVALID_ARGUMENT", message);
    }
    // TensorFlow applies entries to replica 0 only.
    const own = replica === 0 ? byTask.get(`${job}/${task}`) : undefined;
    return own?.length ? devices.select({ job, replica, task }, own) : [...devices.names];
  };
}

/** Each task's filters, by `job/task`. The first entry for a task wins. */
function filtersByTask({ jobs }: ClusterDeviceFilters): Map<string, readonly string[]> {
  const byTask = new Map<string, readonly string[]>();
  for (const { name, tasks } of jobs) {
    for (const [task, { deviceFilters }] of Object.entries(tasks)) {
      if (!byTask.has(`${name}/${task}`)) byTask.set(`${name}/${task}`, [...deviceFilters]);
    }
  }
  return byTask;
}
