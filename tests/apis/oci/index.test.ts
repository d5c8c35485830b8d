import { ScalarType } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import * as oci from "fieldwise/oci";

// Users store these bytes. A line here may be added, and never changed or removed.
test("the field numbers are final", () => {
  const layout = Object.values(oci)
    .filter((value) => value.kind === "message")
    .map(({ name, fields }) => [
      name,
      fields.map((field) => {
        const type = field.message?.name ?? ScalarType[field.scalar].toLowerCase();
        return `${field.number} ${field.name} ${type}${field.fieldKind === "list" ? "[]" : ""}`;
      }),
    ]);
  const type = "2047 unrecognized_type Struct";
  const properties = "2047 unrecognized_properties Struct";
  const hardware = [
    "1 shape_name string",
    "2 ocpus int32",
    "3 memory_in_gbs int32",
    "4 disk_size_in_gbs int32",
  ];
  const fleet = (shape) => [
    "1 name string",
    `2 shape ${shape}`,
    "3 max_concurrent_tasks int32",
    "4 state string",
    "5 details string",
    properties,
  ];
  expect(Object.fromEntries(layout)).toEqual({
    Fleet: [
      "1 service_managed_fleet ServiceManagedFleet",
      "2 service_managed_gpu_fleet ServiceManagedGpuFleet",
      type,
    ],
    ServiceManagedFleet: fleet("FleetShape"),
    ServiceManagedGpuFleet: fleet("GpuFleetShape"),
    FleetShape: [...hardware, properties],
    GpuFleetShape: ["1 fixed_gpu_fleet_shape FixedGpuFleetShape", type],
    FixedGpuFleetShape: ["1 shape_name string", "2 disk_size_in_gbs int32", properties],
    BatchTaskExecutionDetails: ["1 compute_task_execution_details ComputeTaskExecutionDetails", type],
    ComputeTaskExecutionDetails: [
      "1 execution_id string",
      "2 time_transitioned_to_waiting_dependencies Timestamp",
      "3 time_transitioned_to_waiting_queued Timestamp",
      "4 time_started Timestamp",
      "5 time_completed Timestamp",
      "6 fleet_shape FleetShapeExecutionDetails",
      "7 completion_lifecycle_state string",
      "8 errors string[]",
      properties,
    ],
    FleetShapeExecutionDetails: [
      "1 cpu_fleet_shape_execution_details CpuFleetShapeExecutionDetails",
      "2 gpu_fleet_shape_execution_details GpuFleetShapeExecutionDetails",
      type,
    ],
    CpuFleetShapeExecutionDetails: [...hardware, properties],
    GpuFleetShapeExecutionDetails: [...hardware, "5 gpus int32", properties],
  });
});
