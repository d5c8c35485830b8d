import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { toPropertyPath } from "fieldwise";
import { ClusterDefSchema, validateDeviceFilters } from "fieldwise/tensorflow";
import { filtersOf } from "./fixtures.js";

const cluster = create(ClusterDefSchema, {
  job: [
    { name: "worker", tasks: { 0: "w0:2222", 5: "w5:2222" } },
    { name: "ps", tasks: { 0: "ps0:2222" } },
  ],
});
const labels = (filters, against) =>
  validateDeviceFilters(filters, against).map(
    ({ severity, reason, path }) => `${severity} ${reason} ${path}`,
  );
const reasonsFor = (filter, against) =>
  validateDeviceFilters(filtersOf(["ps", { 0: [filter] }]), against).map(({ reason }) => reason);

test("finds nothing in sound filters", () => {
  const filters = filtersOf(
    ["worker", { 0: ["/job:ps/replica:0"], 5: ["/gpu:0"] }],
    ["ps", { 0: ["/task:5"] }],
  );
  expect(labels(filters, cluster)).toEqual([]);
});

test("reports everything that TensorFlow refuses, each at its field", () => {
  expect(
    labels(filtersOf(["my-job", { 0: ["/job:ps"] }], ["ps", { "-2": ["/job:ps", "ps"] }]), cluster),
  ).toEqual([
    "error INVALID_JOB jobs[0].name",
    "error INVALID_TASK jobs[1].tasks[-2]",
    "error INVALID_FILTER jobs[1].tasks[-2].device_filters[1]",
  ]);
});

test("warns of a built-in device type in the wrong case, and of no other type", () => {
  const [finding] = validateDeviceFilters(filtersOf(["ps", { 0: ["/device:gpu:0"] }]));
  expect(finding.message).toBe(
    'jobs[0].tasks[0].device_filters[0]: "/device:gpu:0" matches no GPU: write /device:GPU',
  );
  expect(reasonsFor("/device:Tpu")).toEqual(["DEVICE_TYPE_CASE"]);
  expect(reasonsFor("/device:plugged_in:0")).toEqual([]);
});

test("a finding's fieldPath leads to its value", () => {
  const [finding] = validateDeviceFilters(filtersOf(["ps", { 3: ["/job:ps", "bad"] }]));
  expect(toPropertyPath(finding.fieldPath)).toEqual(["jobs", 0, "tasks", "3", "deviceFilters", 1]);
});

test("warns of an empty list", () => {
  expect(labels(filtersOf(["ps", { 0: [] }]))).toEqual([
    "warning HIDES_NOTHING jobs[0].tasks[0].device_filters",
  ]);
});

test.each(["", "/", "/job:*/device:*"])("warns that the filter %j hides nothing", (filter) => {
  expect(reasonsFor(filter)).toEqual(["HIDES_NOTHING"]);
});

test("warns of a second entry for a task, but not of a second entry for a job", () => {
  const filters = filtersOf(["ps", { 0: ["/gpu:0"] }], ["ps", { 1: ["/gpu:0"] }], ["ps", { 0: ["/cpu:0"] }]);
  expect(validateDeviceFilters(filters).map(({ reason, message }) => [reason, message])).toEqual([
    ["DUPLICATE_ENTRY", "jobs[2].tasks[0]: ignored, because jobs[0].tasks[0] is for the same task"],
  ]);
});

test("warns of entries for jobs and tasks that the cluster lacks", () => {
  const filters = filtersOf(["chief", { 0: ["/job:ps"] }], ["worker", { 1: ["/job:ps"] }]);
  expect(labels(filters, cluster)).toEqual([
    "warning UNKNOWN_JOB jobs[0].name",
    "warning UNKNOWN_TASK jobs[1].tasks[1]",
  ]);
  expect(labels(filters)).toEqual([]);
});

test.each(["/job:chief", "/job:chief/task:0/cpu:0", "/job:localhost"])(
  "the filter %j names the client, which need not be in the cluster",
  (filter) => expect(reasonsFor(filter, cluster)).toEqual([]),
);

test.each([
  ["/job:Worker", "UNKNOWN_JOB"],
  ["/job:cheif", "UNKNOWN_JOB"],
  ["/job:chief/task:1", "UNKNOWN_TASK"],
  ["/job:ps/task:5", "UNKNOWN_TASK"],
  ["/task:1", "UNKNOWN_TASK"],
  ["/job:ps/replica:1", "UNKNOWN_TASK"],
])("warns that the cluster has nothing for the filter %j", (filter, reason) => {
  expect(reasonsFor(filter, cluster)).toEqual([reason]);
});

test("escapes users' text", () => {
  const [finding] = validateDeviceFilters(filtersOf(["\u009b2J", {}]));
  expect(finding.message).toContain('"\\u009b2J"');
});

test("refuses messages of other types", () => {
  expect(() => validateDeviceFilters(cluster)).toThrow(expect.objectContaining({ code: "INVALID_VALUE" }));
  expect(() => validateDeviceFilters(filtersOf(), {})).toThrow("tensorflow.ClusterDef");
});
