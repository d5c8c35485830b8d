import type { ClusterDeviceFilters } from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { FieldwiseError } from "../../error.js";
import { quote } from "../../text.js";
import { DeviceIndex } from "./device-index.js";
import { parseDeviceName } from "./device-name.js";
import { FilterSnapshot, sameStrings } from "./filter-snapshot.js";

const lastUsed = new WeakMap<ClusterDeviceFilters, { snapshot: FilterSnapshot; devices: DeviceIndex }>();

/**
 * Those of `deviceNames` that a task sees, in their order, as TensorFlow's runtime decides it. `taskName`
 * needs a job and a task, as in `/job:worker/task:0`; its replica defaults to 0. Throws for a malformed name,
 * and for any error that {@link validateDeviceFilters} finds, in whichever task.
 *
 * Nothing is parsed again until the filters or the devices change. Finding that out takes a pass over both,
 * which {@link createDeviceVisibility} saves.
 */
export function visibleDevices(
  filters: ClusterDeviceFilters,
  taskName: string,
  deviceNames: readonly string[],
): string[] {
  const cached = lastUsed.get(filters);
  const last = cached?.snapshot.isCurrent(filters) ? cached : undefined;
  const snapshot = last?.snapshot ?? new FilterSnapshot(filters);
  const devices =
    last && sameStrings(last.devices.names, deviceNames) ? last.devices : new DeviceIndex(deviceNames);
  lastUsed.set(filters, { snapshot, devices });
  return visibleTo(taskName, snapshot, devices);
}

/**
 * {@link visibleDevices} for many tasks of one cluster: each answer costs about what it returns. The function
 * works on a copy of the arguments as they are now.
 */
export function createDeviceVisibility(
  filters: ClusterDeviceFilters,
  deviceNames: readonly string[],
): (taskName: string) => string[] {
  const snapshot = new FilterSnapshot(filters);
  const devices = new DeviceIndex(deviceNames);
  return (taskName) => visibleTo(taskName, snapshot, devices);
}

function visibleTo(taskName: string, snapshot: FilterSnapshot, devices: DeviceIndex): string[] {
  const { job, replica = 0, task } = parseDeviceName(taskName);
  if (job === undefined || task === undefined) {
    throw new FieldwiseError(
      "INVALID_ARGUMENT",
      `${quote(taskName)} names no task: expected /job:NAME/task:N`,
    );
  }
  const filters = replica === 0 ? snapshot.filtersOf(job, task) : [];
  return filters.length === 0 ? [...devices.names] : devices.select({ job, replica, task }, filters);
}
