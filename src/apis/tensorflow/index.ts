export * from "../../../gen/tensorflow/core/protobuf/cluster_codec.js";
export * from "../../../gen/tensorflow/core/protobuf/cluster_pb.js";
export * from "../../../gen/tensorflow/core/protobuf/device_filters_codec.js";
export * from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
export { createDeviceFiltersBuilder, type DeviceFiltersBuilder } from "./builder.js";
export { type DeviceName, formatDeviceName, parseDeviceName } from "./device-name.js";
export { type DeviceFilterFinding, validateDeviceFilters } from "./validate.js";
export { createDeviceVisibility, visibleDevices } from "./visibility.js";
