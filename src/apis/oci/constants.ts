import {
  BatchTaskExecutionDetailsSchema,
  FleetShapeExecutionDetailsSchema,
} from "../../../gen/fieldwise/oci/batch/v1/execution_pb.js";
import { FleetSchema, GpuFleetShapeSchema } from "../../../gen/fieldwise/oci/batch/v1/fleet_pb.js";
import { ociTypes } from "./subtypes.js";

/** The `type` values of a Fleet. */
export const FleetType = /*@__PURE__*/ ociTypes(FleetSchema);

/** The `type` values of a GpuFleetShape. */
export const GpuFleetShapeType = /*@__PURE__*/ ociTypes(GpuFleetShapeSchema);

/** The `type` values of a BatchTaskExecutionDetails. */
export const BatchTaskExecutionDetailsType = /*@__PURE__*/ ociTypes(BatchTaskExecutionDetailsSchema);

/** The `type` values of a FleetShapeExecutionDetails. */
export const FleetShapeExecutionDetailsType = /*@__PURE__*/ ociTypes(FleetShapeExecutionDetailsSchema);
