export * from "../../../gen/fieldwise/oci/batch/v1/execution_codec.js";
export * from "../../../gen/fieldwise/oci/batch/v1/execution_pb.js";
export * from "../../../gen/fieldwise/oci/batch/v1/fleet_codec.js";
export * from "../../../gen/fieldwise/oci/batch/v1/fleet_pb.js";
export * from "./constants.js";
export { fromOciJson } from "./from-json.js";
export { type OciType, ociSubtype, ociType, ociTypes, UNKNOWN_ENUM_VALUE } from "./subtypes.js";
export { toOciJson } from "./to-json.js";
