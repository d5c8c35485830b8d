import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { createDeviceVisibility, formatDeviceName, visibleDevices } from "fieldwise/tensorflow";
import { filtersOf } from "./fixtures.js";

const ps0 = "/job:ps/replica:0/task:0/device:CPU:0";
const worker0 = "/job:worker/replica:0/task:0/device:GPU:0";
const worker1 = "/job:worker/replica:0/task:1/device:GPU:0";
const devices = [ps0, worker0, worker1];
const task = "/job:worker/replica:0/task:0";

describe.each([
  ["visibleDevices", visibleDevices],
  ["createDeviceVisibility", (filters, name, names) => createDeviceVisibility(filters, names)(name)],
])("%s", (_, visible) => {
  test.each([
    ["its own devices and the matches, in order", ["/job:ps", "/cpu:0"], [ps0, worker0]],
    ["only its own devices when nothing matches", ["/device:gpu:0"], [worker0]],
    ["everything with an empty list", [], devices],
    ["everything with an empty filter", ["/job:ps", ""], devices],
  ])("a task sees %s", (_, filters, expected) => {
    expect(visible(filtersOf(["worker", { 0: filters }]), task, devices)).toEqual(expected);
  });

  test("a task with no entry sees everything", () => {
    expect(visible(filtersOf(["worker", { 1: ["/job:ps"] }]), task, devices)).toEqual(devices);
  });

  test("entries apply to replica 0, which is the default", () => {
    const filters = filtersOf(["worker", { 0: ["/job:ps"] }]);
    expect(visible(filters, "/job:worker/task:0", devices)).toEqual([ps0, worker0]);
    expect(visible(filters, "/job:worker/replica:1/task:0", devices)).toEqual(devices);
  });

  test("a task's own device may leave out replica 0", () => {
    const short = ["/job:worker/task:0/gpu:0", "/job:worker/task:1/gpu:0"];
    expect(visible(filtersOf(["worker", { 0: ["/job:ps"] }]), task, short)).toEqual([short[0]]);
  });

  test.each([[undefined], [worker0], [[7]]])("refuses the devices %j", (names) => {
    expect(() => visible(filtersOf(), task, names)).toThrow(
      expect.objectContaining({ code: "INVALID_ARGUMENT" }),
    );
  });

  test("the first entry for a task wins, even an empty one", () => {
    const second = ["worker", { 0: ["/task:1"] }];
    expect(visible(filtersOf(["worker", { 0: ["/job:ps"] }], second), task, devices)).toEqual([ps0, worker0]);
    expect(visible(filtersOf(["worker", { 0: [] }], second), task, devices)).toEqual(devices);
  });

  test("an error in another task's entry throws, with its path", () => {
    expect(() => visible(filtersOf(["ps", { 3: ["worker"] }]), task, devices)).toThrow(
      expect.objectContaining({ code: "INVALID_VALUE", path: "jobs[0].tasks[3].device_filters[0]" }),
    );
  });

  test("refuses a task name without a task, and a malformed device name", () => {
    expect(() => visible(filtersOf(), "/job:worker", devices)).toThrow("names no task");
    expect(() => visible(filtersOf(), task, ["GPU:0"])).toThrow("not a device name");
  });

  test("agrees with testing each device against each filter", () => {
    const small = fc.nat(1);
    const parts = { job: fc.constantFrom("worker", "ps"), replica: small, task: small, id: small };
    const name = fc.record({ ...parts, type: fc.constantFrom("CPU", "GPU") }, { requiredKeys: [] });
    const isOwn = (device) => device.job === "worker" && (device.replica ?? 0) === 0 && device.task === 0;
    const agree = (a, b) => Object.keys(a).every((part) => !(part in b) || a[part] === b[part]);
    fc.assert(
      fc.property(fc.array(name, { minLength: 1, maxLength: 3 }), fc.array(name), (filters, all) => {
        const message = filtersOf(["worker", { 0: filters.map(formatDeviceName) }]);
        const expected = all.filter(
          (device) => isOwn(device) || filters.some((filter) => agree(filter, device)),
        );
        expect(visible(message, task, all.map(formatDeviceName))).toEqual(expected.map(formatDeviceName));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("between calls", () => {
  const moveEntry = ({ jobs: [{ tasks }] }) => {
    tasks[7] = tasks[0];
    delete tasks[0];
  };
  test.each([
    [
      "a replaced filter",
      (filters) => filters.jobs[0].tasks[0].deviceFilters.fill("/task:1"),
      [worker0, worker1],
    ],
    ["an added filter", (filters) => filters.jobs[0].tasks[0].deviceFilters.push("/task:1"), devices],
    ["an entry that moved to another task", moveEntry, devices],
    ["a renamed job", (filters) => Object.assign(filters.jobs[0], { name: "chief" }), devices],
    ["a removed job", (filters) => filters.jobs.pop(), devices],
    ["a changed device list", (_, names) => names.reverse(), [worker0, ps0]],
  ])("visibleDevices notices %s", (_, mutate, expected) => {
    const filters = filtersOf(["worker", { 0: ["/job:ps"] }]);
    const names = [...devices];
    expect(visibleDevices(filters, task, names)).toEqual([ps0, worker0]);
    mutate(filters, names);
    expect(visibleDevices(filters, task, names)).toEqual(expected);
  });

  test("visibleDevices notices an error added to another task's entry, and its repair", () => {
    const filters = filtersOf(["worker", { 9: ["/job:ps"] }]);
    visibleDevices(filters, task, devices);
    filters.jobs[0].tasks[9].deviceFilters.push("bad");
    expect(() => visibleDevices(filters, task, devices)).toThrow("jobs[0].tasks[9].device_filters[1]");
    delete filters.jobs[0].tasks[9];
    expect(visibleDevices(filters, task, devices)).toEqual(devices);
  });

  test("changing an answer does not change the next", () => {
    const visible = createDeviceVisibility(filtersOf(), devices);
    visible(task).pop();
    expect(visible(task)).toEqual([ps0, worker0, worker1]);
  });

  test("createDeviceVisibility keeps its own copy", () => {
    const filters = filtersOf(["worker", { 0: ["/job:ps"] }]);
    const visible = createDeviceVisibility(filters, devices);
    filters.jobs[0].tasks[0].deviceFilters.length = 0;
    expect(visible(task)).toEqual([ps0, worker0]);
  });
});
