export * from "../../../gen/fieldwise/oci/batch/v1/execution_pb.js";
export * from "../../../gen/fieldwise/oci/batch/v1/fleet_pb.js";
