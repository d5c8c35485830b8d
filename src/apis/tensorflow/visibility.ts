import { clone } from "@bufbuild/protobuf";
import {
  type ClusterDeviceFilters,
  ClusterDeviceFiltersSchema,
} from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { FieldwiseError, quote } from "../../core/index.js";
import { DeviceIndex } from "./device-index.js";
import { parseDeviceName } from "./device-name.js";
import { validateDeviceFilters } from "./validate.js";

/** The messages that have passed the check, each with the devices last given beside it. */
const checked = new WeakMap<ClusterDeviceFilters, DeviceIndex>();

/**
 * Those of `deviceNames` that a task sees, in their order, as TensorFlow's runtime decides it. `taskName`
 * needs a job and a task, as in `/job:worker/task:0`; its replica defaults to 0. Throws for a malformed name,
 * and for any error that {@link validateDeviceFilters} finds, in whichever task.
 *
 * Once a message has passed that check, a call reads only its own task's entry, as it is at that time. It also
 * compares `deviceNames` with the last call's, which {@link createDeviceVisibility} saves.
 */
export function visibleDevices(
  filters: ClusterDeviceFilters,
  taskName: string,
  deviceNames: readonly string[],
): string[] {
  let devices = checked.get(filters);
  if (devices === undefined) assertValid(filters);
  if (!devices?.lists(deviceNames)) {
    devices = new DeviceIndex(deviceNames);
    checked.set(filters, devices);
  }
  try {
    return visibleTo(taskName, filters, devices);
  } catch (error) {
    // The entry may have gone bad since the check, which can say where.
    assertValid(filters);
    throw error;
  }
}

/**
 * {@link visibleDevices} for many tasks of one cluster: each answer costs about what it returns. The function
 * works on a copy of the arguments as they are now.
 */
export function createDeviceVisibility(
  filters: ClusterDeviceFilters,
  deviceNames: readonly string[],
): (taskName: string) => string[] {
  assertValid(filters);
  const copy = clone(ClusterDeviceFiltersSchema, filters);
  const devices = new DeviceIndex(deviceNames);
  return (taskName) => visibleTo(taskName, copy, devices);
}

function assertValid(filters: ClusterDeviceFilters): void {
  const error = validateDeviceFilters(filters).find(({ severity }) => severity === "error");
  if (error) throw new FieldwiseError("INVALID_VALUE", error.message, { path: error.path });
}

function visibleTo(taskName: string, { jobs }: ClusterDeviceFilters, devices: DeviceIndex): string[] {
  const { job, replica = 0, task } = parseDeviceName(taskName);
  if (job === undefined || task === undefined) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `${quote(taskName)} names no task: expected /job:NAME/task:N`,
    );
  }
  const entries = replica === 0 ? jobs.find(({ name, tasks }) => name === job && task in tasks) : undefined;
  const filters = entries?.tasks[task]?.deviceFilters ?? [];
  return filters.length === 0 ? [...devices.names] : devices.select({ job, replica, task }, filters);
}
