export * from "../../../gen/tensorflow/core/protobuf/cluster_pb.js";
export * from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
