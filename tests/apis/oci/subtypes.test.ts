import { create, fromBinary } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import * as oci from "fieldwise/oci";
import models from "oci-batch/lib/model/index.js";
import { fleet, gpuFleet, shape } from "./fixtures.js";

const { FleetSchema, FleetShapeSchema, fromOciJson, ociSubtype, ociType } = oci;

test.each([
  [oci.FleetSchema, oci.FleetType, ["ServiceManagedFleet", "ServiceManagedGpuFleet"]],
  [oci.GpuFleetShapeSchema, oci.GpuFleetShapeType, ["FixedGpuFleetShape"]],
  [oci.BatchTaskExecutionDetailsSchema, oci.BatchTaskExecutionDetailsType, ["ComputeTaskExecutionDetails"]],
  [
    oci.FleetShapeExecutionDetailsSchema,
    oci.FleetShapeExecutionDetailsType,
    ["CpuFleetShapeExecutionDetails", "GpuFleetShapeExecutionDetails"],
  ],
])("each union has the SDK's constants and subtypes (%#)", (schema, constants, subtypes) => {
  const types = subtypes.map((name) => models[name].type);
  expect(Object.entries(constants)).toEqual(types.map((type) => [type, type]));
  expect(types.map((type) => ociSubtype(schema, { type }).name)).toEqual(subtypes);
});

test("the subtype for an unknown type is the base model, and a missing type is an error", () => {
  expect(ociSubtype(FleetSchema, { type: "SPOT_FLEET" })).toBe(FleetSchema);
  expect(ociSubtype(FleetShapeSchema, shape)).toBe(FleetShapeSchema);
  expect(() => ociSubtype(FleetSchema, {})).toThrow(
    expect.objectContaining({ code: "MALFORMED_TEXT", path: "type" }),
  );
});

test("ociType gives the type of a union or of a subtype", () => {
  expect(ociType(FleetSchema, fromOciJson(FleetSchema, gpuFleet))).toBe(gpuFleet.type);
  expect(ociType(oci.ServiceManagedFleetSchema, create(oci.ServiceManagedFleetSchema))).toBe(fleet.type);
});

test("ociType is UNKNOWN_ENUM_VALUE for a type from a newer service or a newer schema", () => {
  expect(ociType(FleetSchema, fromOciJson(FleetSchema, { type: "SPOT_FLEET" }))).toBe("UNKNOWN_ENUM_VALUE");
  expect(ociType(FleetSchema, fromBinary(FleetSchema, Uint8Array.of(0x1a, 0)))).toBe("UNKNOWN_ENUM_VALUE");
});

test("ociType is undefined where there is no type", () => {
  expect(ociType(FleetSchema, create(FleetSchema))).toBeUndefined();
  expect(ociType(FleetShapeSchema, create(FleetShapeSchema))).toBeUndefined();
});

test("ociType refuses a message of another type", () => {
  expect(() => ociType(FleetSchema, create(FleetShapeSchema))).toThrow(
    expect.objectContaining({ code: "INVALID_VALUE" }),
  );
});

test("ociSubtype looks inside the CLI's wrapper", () => {
  expect(oci.ociSubtype(oci.FleetSchema, { data: { type: "SERVICE_MANAGED_FLEET" } }).name).toBe(
    "ServiceManagedFleet",
  );
});
