import { expect, test } from "@jest/globals";
import { createDeviceFiltersBuilder } from "fieldwise/tensorflow";
import { filtersOf } from "./fixtures.js";

test("sorts jobs by code point, and lets the last call for a task win", () => {
  const built = createDeviceFiltersBuilder()
    .set("worker", 1, ["/job:chief"])
    .set("ps", 0, ["/gpu:0"])
    .set("Z", 0, ["/job:ps"])
    .set("worker", 1, ["/job:ps"])
    .build();
  expect(built).toEqual(
    filtersOf(["Z", { 0: ["/job:ps"] }], ["ps", { 0: ["/gpu:0"] }], ["worker", { 1: ["/job:ps"] }]),
  );
});

test("an empty list removes the task's entry and keeps its job", () => {
  const builder = createDeviceFiltersBuilder().set("ps", 0, ["/job:worker"]).set("ps", 0, []);
  expect(builder.build()).toEqual(filtersOf(["ps", {}]));
});

test.each([
  ["my-ps", 0, ["/job:worker"], 'job "my-ps"'],
  ["ps", -1, ["/job:worker"], 'task "-1"'],
  ["ps", 0, ["/job:worker", "job:chief"], '"job:chief" is not a device name'],
])("refuses set(%j, %j, %j) at once and changes nothing", (job, task, filters, why) => {
  const builder = createDeviceFiltersBuilder();
  expect(() => builder.set(job, task, filters)).toThrow(why);
  expect(builder.build().jobs).toEqual([]);
});

test("shares no list with its caller or with a message that it built", () => {
  const filters = ["/job:worker"];
  const builder = createDeviceFiltersBuilder().set("ps", 0, filters);
  filters.push("bad");
  builder.build().jobs[0].tasks[0].deviceFilters.push("bad");
  expect(builder.build()).toEqual(filtersOf(["ps", { 0: ["/job:worker"] }]));
});

test.each([
  [undefined, 0, []],
  ["worker", undefined, []],
  ["worker", "01", []],
  ["worker", 0, "/"],
])("refuses arguments of the wrong type: %j, %j, %j", (...args) => {
  expect(() => createDeviceFiltersBuilder().set(...args)).toThrow(
    expect.objectContaining({ code: "INVALID_ARGUMENT" }),
  );
});
