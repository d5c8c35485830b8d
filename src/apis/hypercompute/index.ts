// Google Cloud's hypercomputecluster v1beta, and the operation that its writing methods return.
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/hypercompute_cluster_codec.js";
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/hypercompute_cluster_json.js";
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/hypercompute_cluster_pb.js";
export type * from "../../../gen/google/cloud/hypercomputecluster/v1beta/hypercompute_cluster_types.js";
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/operation_metadata_codec.js";
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/operation_metadata_json.js";
export * from "../../../gen/google/cloud/hypercomputecluster/v1beta/operation_metadata_pb.js";
export type * from "../../../gen/google/cloud/hypercomputecluster/v1beta/operation_metadata_types.js";
export { OperationCodec } from "../../../gen/google/longrunning/operations_codec.js";
export { OperationJson } from "../../../gen/google/longrunning/operations_json.js";
export { type Operation, OperationSchema } from "../../../gen/google/longrunning/operations_pb.js";
export type {
  OperationChecked,
  OperationInput,
  OperationOutput,
} from "../../../gen/google/longrunning/operations_types.js";
export { StatusCodec } from "../../../gen/google/rpc/status_codec.js";
export { StatusJson } from "../../../gen/google/rpc/status_json.js";
export { type Status, StatusSchema } from "../../../gen/google/rpc/status_pb.js";
export type { StatusChecked, StatusInput, StatusOutput } from "../../../gen/google/rpc/status_types.js";
