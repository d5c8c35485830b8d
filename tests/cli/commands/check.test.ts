import { expect, test } from "@jest/globals";
import { workspace } from "../support.js";

const { run } = workspace({
  "good.json": "{}",
  "bad.json": "{",
  "bare.yaml": "computeResources:\n  gpu:\n    config:\n      newSpotInstances:\n",
  "filters.yaml":
    "jobs:\n  - name: worker\n    tasks:\n      3:\n        deviceFilters:\n          - /device:gpu:0\n",
  "task.json": '{"deviceFilters": ["/job:ps", "/jbo:ps"]}',
  "cluster.txtpb": 'job { name: "worker" tasks { key: 0 value: "a" } }',
  "fleet.json":
    '{"data": {\n"type": "SERVICE_MANAGED_FLEET", "name": "a", "max-concurrent-tasks": 1,\n"shape": {"shape-name": "b", "ocpus": 1}}}',
});

test("a missing field is placed at what should hold it", () => {
  const { status, stdout } = run("check good.json bare.yaml -t Cluster");
  expect(status).toBe(1);
  expect(stdout).toContain(
    'good.json: ok\nbare.yaml:4:7: REQUIRED: compute_resources["gpu"].config.new_spot_instances.zone',
  );
});

test("a file that cannot be read decides the exit code, and the others are still checked", () => {
  const { status, stdout } = run("check bad.json missing.json good.json -t Cluster --json");
  expect(status).toBe(2);
  expect(JSON.parse(stdout).files).toMatchObject([
    { file: "bad.json", ok: false, error: { code: "MALFORMED_TEXT", line: 1, column: 2 } },
    { file: "missing.json", ok: false, error: { code: "NOT_FOUND" } },
    { file: "good.json", ok: true },
  ]);
});

test("TensorFlow's silent mistakes are warnings, which fail only with --strict", () => {
  const { status, stdout } = run("check filters.yaml -t ClusterDeviceFilters --cluster cluster.txtpb");
  expect(status).toBe(0);
  expect(stdout).toContain("filters.yaml:4:7: warning UNKNOWN_TASK: jobs[0].tasks[3]:");
  expect(stdout).toContain(
    "filters.yaml:6:13: warning DEVICE_TYPE_CASE: jobs[0].tasks[3].device_filters[0]:",
  );
  expect(run("check filters.yaml -t ClusterDeviceFilters --strict").status).toBe(1);
});

test("one task's filters can be checked alone", () => {
  const { status, stdout } = run("check task.json -t TaskDeviceFilters");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^task.json:1:31: INVALID_FILTER: device_filters\[1\]: .*\n$/);
});

test("an OCI violation is placed in OCI's JSON", () => {
  expect(run("check fleet.json -t Fleet").stdout).toMatch(/^fleet.json:3:1: REQUIRED: .*shape.memory_in_gbs/);
});
