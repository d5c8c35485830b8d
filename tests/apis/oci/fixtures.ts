import { fromOciJson, toOciJson } from "fieldwise/oci";
import { stock } from "../../support/stock.js";

export const shape = { shapeName: "VM.Standard3.Flex", ocpus: 8, memoryInGBs: 96, diskSizeInGBs: 0 };
export const fleet = {
  type: "SERVICE_MANAGED_FLEET",
  name: "render",
  shape,
  maxConcurrentTasks: 12,
  state: "ACTIVE",
  details: "",
};
export const gpuShape = { type: "FIXED_GPU_FLEET_SHAPE", shapeName: "BM.GPU.H100.8", diskSizeInGBs: 500 };
export const gpuFleet = { ...fleet, type: "SERVICE_MANAGED_GPU_FLEET", shape: gpuShape };
export const cpuNode = { type: "CPU_FLEET_SHAPE_EXECUTION_DETAILS", ...shape };
export const gpuNode = { type: "GPU_FLEET_SHAPE_EXECUTION_DETAILS", ...shape, gpus: 8 };
export const execution = {
  type: "COMPUTE_TASK_EXECUTION_DETAILS",
  executionId: "frame-7:2:1",
  timeTransitionedToWaitingDependencies: "2026-03-09T08:00:00Z",
  timeTransitionedToWaitingQueued: "2026-03-09T08:00:00.125Z",
  timeStarted: "2026-03-09T08:02:00.000001Z",
  timeCompleted: "2026-03-09T09:30:00Z",
  fleetShape: gpuNode,
  completionLifecycleState: "FAILED",
  errors: ["out of memory", ""],
};

/** Reads `json`, sends it over the protobuf wire, and writes it. */
export function roundTrip(schema, json) {
  return toOciJson(schema, stock.fromBinary(schema, stock.toBinary(schema, fromOciJson(schema, json))));
}
