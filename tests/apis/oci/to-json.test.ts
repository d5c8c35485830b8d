import { create, fromBinary } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import * as oci from "fieldwise/oci";
import models from "oci-batch/lib/model/index.js";
import { cpuNode, execution, fleet, gpuFleet, gpuNode, gpuShape, roundTrip, shape } from "./fixtures.js";

const { FleetSchema, FleetShapeSchema, fromOciJson, toOciJson } = oci;

test.each([
  [oci.FleetSchema, fleet],
  [oci.FleetSchema, gpuFleet],
  [oci.FleetSchema, { type: "SPOT_FLEET", bid: 0.5 }],
  [oci.FleetShapeSchema, shape],
  [oci.GpuFleetShapeSchema, gpuShape],
  [oci.FleetShapeExecutionDetailsSchema, cpuNode],
  [oci.FleetShapeExecutionDetailsSchema, gpuNode],
  [oci.BatchTaskExecutionDetailsSchema, execution],
  [oci.BatchTaskExecutionDetailsSchema, { type: execution.type }],
])("a model goes from the SDK's deserializer to its serializer unchanged (%#)", (schema, json) => {
  const written = roundTrip(schema, models[schema.name].getDeserializedJsonObj(json));
  expect(written).toStrictEqual(json);
  expect(JSON.parse(JSON.stringify(models[schema.name].getJsonObj(written)))).toEqual(json);
});

test("leaves out an empty list", () => {
  const { type } = execution;
  expect(roundTrip(oci.BatchTaskExecutionDetailsSchema, { type, errors: [] })).toStrictEqual({ type });
});

test("a kept property never overrides a declared one or the type", () => {
  const unrecognizedProperties = { type: "OTHER", name: "other", "max-concurrent-tasks": 2, zone: "a" };
  const message = create(FleetSchema, {
    type: {
      case: "serviceManagedFleet",
      value: { name: "render", maxConcurrentTasks: 1, unrecognizedProperties },
    },
  });
  expect(toOciJson(FleetSchema, message)).toEqual({
    type: fleet.type,
    name: "render",
    maxConcurrentTasks: 1,
    zone: "a",
  });
});

test("the JSON shares nothing with the message", () => {
  const message = fromOciJson(FleetShapeSchema, { zones: ["a"] });
  toOciJson(FleetShapeSchema, message).zones.push("b");
  expect(message.unrecognizedProperties).toEqual({ zones: ["a"] });
});

test.each([
  [
    "shape.type",
    "is not set",
    create(FleetSchema, { type: { case: "serviceManagedGpuFleet", value: { shape: {} } } }),
  ],
  ["type", "expected a type", create(FleetSchema, { type: { case: "unrecognizedType", value: { bid: 1 } } })],
  ["type", "newer schema", fromBinary(FleetSchema, Uint8Array.of(0x1a, 0))],
  [
    "maxConcurrentTasks",
    "expected an integer",
    create(FleetSchema, { type: { case: "serviceManagedFleet", value: { maxConcurrentTasks: 0.5 } } }),
  ],
  ["", "fieldwise.oci.batch.v1.Fleet message", create(FleetShapeSchema)],
])("refuses at %j: %s", (path, text, message) => {
  expect(() => toOciJson(FleetSchema, message)).toThrow(
    expect.objectContaining({ code: "INVALID_VALUE", path, message: expect.stringContaining(text) }),
  );
});
