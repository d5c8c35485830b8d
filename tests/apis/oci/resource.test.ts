import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { FleetSchema, fromOciJson, toOciJson } from "fieldwise/oci";
import { fleet, gpuFleet, gpuShape, shape } from "./fixtures.js";

const fleets = defineResource(FleetSchema);
const read = (json) => fromOciJson(FleetSchema, json);
const outcome = (result) =>
  result.ok
    ? toOciJson(FleetSchema, result.value)
    : result.violations.map(({ reason, path }) => `${reason} ${path}`);
const { state, details, ...requested } = fleet;

test("create drops what the service sets, and may set", () => {
  expect(outcome(fleets.prepareCreate(read({ ...fleet, timeCreated: "2026-03-09T08:00:00Z" })))).toEqual(
    requested,
  );
});

test("create needs a type and every required property, which zero satisfies", () => {
  expect(outcome(fleets.prepareCreate(create(FleetSchema)))).toEqual(["REQUIRED type"]);
  expect(outcome(fleets.prepareCreate(read({ type: fleet.type, shape: { ocpus: 0 } })))).toEqual([
    "REQUIRED service_managed_fleet.name",
    "REQUIRED service_managed_fleet.shape.shape_name",
    "REQUIRED service_managed_fleet.shape.memory_in_gbs",
    "REQUIRED service_managed_fleet.max_concurrent_tasks",
  ]);
  expect(
    outcome(fleets.prepareCreate(read({ ...gpuFleet, shape: { ...gpuShape, shapeName: null } }))),
  ).toEqual(["REQUIRED service_managed_gpu_fleet.shape.fixed_gpu_fleet_shape.shape_name"]);
});

test("a full update keeps the stored state and new properties, whatever the patch says", () => {
  const stored = { ...fleet, zone: "a", shape: { ...shape, burst: true } };
  const patch = { ...requested, maxConcurrentTasks: 1, state: "DELETED", zone: "b" };
  expect(outcome(fleets.applyUpdate(read(stored), read(patch), ["*"]))).toEqual({
    ...stored,
    maxConcurrentTasks: 1,
  });
});

test("a plan does not ask to remove new properties", () => {
  expect(fleets.planUpdate(read({ ...fleet, zone: "a" }), read(requested)).paths).toEqual([]);
});

test("an unknown type is created and replaced whole", () => {
  const [spot, raised] = [1, 2].map((bid) => ({ type: "SPOT_FLEET", bid }));
  expect(outcome(fleets.prepareCreate(read(spot)))).toEqual(spot);
  expect(outcome(fleets.applyUpdate(read({ ...spot, zone: "a" }), read(raised)))).toEqual(raised);
});

test("a fleet with an unknown shape can still be updated", () => {
  const stored = { ...gpuFleet, shape: { type: "FLEX_GPU_FLEET_SHAPE", gpus: 3 } };
  const patch = { ...stored, name: "train" };
  expect(outcome(fleets.applyUpdate(read(stored), read(patch), ["*"]))).toEqual(patch);
});
