import type { DescFile } from "@bufbuild/protobuf";
import * as wkt from "@bufbuild/protobuf/wkt";
import { file_fieldwise_oci_batch_v1_execution } from "../../../gen/fieldwise/oci/batch/v1/execution_pb.js";
import { file_fieldwise_oci_batch_v1_fleet } from "../../../gen/fieldwise/oci/batch/v1/fleet_pb.js";
import { file_google_cloud_hypercomputecluster_v1beta_hypercompute_cluster } from "../../../gen/google/cloud/hypercomputecluster/v1beta/hypercompute_cluster_pb.js";
import { file_google_cloud_hypercomputecluster_v1beta_operation_metadata } from "../../../gen/google/cloud/hypercomputecluster/v1beta/operation_metadata_pb.js";
import { file_google_rpc_error_details } from "../../../gen/google/rpc/error_details_pb.js";
import { file_tensorflow_core_protobuf_cluster } from "../../../gen/tensorflow/core/protobuf/cluster_pb.js";
import { file_tensorflow_core_protobuf_device_filters } from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { withImports } from "../../schema/index.js";

/** The bundled APIs and what they import, with the well-known types, which an Any may always hold. */
export const bundledFiles: readonly DescFile[] = withImports([
  file_google_cloud_hypercomputecluster_v1beta_hypercompute_cluster,
  file_google_cloud_hypercomputecluster_v1beta_operation_metadata,
  file_google_rpc_error_details,
  file_tensorflow_core_protobuf_cluster,
  file_tensorflow_core_protobuf_device_filters,
  file_fieldwise_oci_batch_v1_execution,
  file_fieldwise_oci_batch_v1_fleet,
  wkt.file_google_protobuf_any,
  wkt.file_google_protobuf_duration,
  wkt.file_google_protobuf_empty,
  wkt.file_google_protobuf_field_mask,
  wkt.file_google_protobuf_struct,
  wkt.file_google_protobuf_timestamp,
  wkt.file_google_protobuf_wrappers,
]);
