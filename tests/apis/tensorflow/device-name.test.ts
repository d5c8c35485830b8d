import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { formatDeviceName, parseDeviceName } from "fieldwise/tensorflow";

test.each([
  ["", {}],
  ["/", {}],
  ["/job:Eval_2/replica:1/task:20/device:TPU:7", { job: "Eval_2", replica: 1, task: 20, type: "TPU", id: 7 }],
  ["/device:GPU:1/task:0/job:ps", { job: "ps", task: 0, type: "GPU", id: 1 }],
  ["/job:*/replica:*/task:*/device:*:*", {}],
  ["/device:*:2", { id: 2 }],
  ["/device:npu", { type: "npu" }],
  ["/cpu:1", { type: "CPU", id: 1 }],
  ["/CPU:1", { type: "CPU", id: 1 }],
  ["/gpu:*", { type: "GPU" }],
  ["/GPU:0", { type: "GPU", id: 0 }],
  ["/job:a/job:b", { job: "b" }],
  ["/task:3/task:*", {}],
  ["/gpu:1/device:TPU", { type: "TPU" }],
  ["/task:007", { task: 7 }],
  ["/replica:2147483647", { replica: 2147483647 }],
])("reads %j", (name, parts) => {
  expect(parseDeviceName(name)).toStrictEqual(parts);
});

test.each([
  ["job:ps", 'must start with "/"'],
  ["/job:ps/", 'found "/"'],
  ["//job:ps", 'found "/"'],
  ["/Job:ps", 'found "/Job:ps"'],
  ["/tpu:0", 'found "/tpu:0"'],
  ["/Gpu:0", 'found "/Gpu:0"'],
  ["/device:GPU:0:1", 'found "/device:GPU:0:1"'],
  ["/job:my-ps", 'job "my-ps" must be a letter'],
  ["/job:ps\n", 'job "ps\\n" must be a letter'],
  ["/job:p*", "must be a letter"],
  ["/device:9", 'type "9" must be a letter'],
  ["/device:GPU:", 'id "" must be a whole number'],
  ["/gpu", "must be a whole number"],
  ["/task:-1", "must be a whole number"],
  ["/task:2147483648", "from 0 to 2147483647"],
])("refuses %j and says why", (name, why) => {
  expect(() => parseDeviceName(name)).toThrow(
    expect.objectContaining({ code: "MALFORMED_TEXT", message: expect.stringContaining(why) }),
  );
});

test("formats parts in TensorFlow's order and spelling", () => {
  expect(formatDeviceName(parseDeviceName("/gpu:*/task:0/job:ps"))).toBe("/job:ps/task:0/device:GPU:*");
  expect(formatDeviceName({})).toBe("");
});

test.each([{ job: "a/task:1" }, { job: "*" }, { task: 1.5 }, { replica: -1 }, { type: "" }, { id: 2 ** 31 }])(
  "refuses to format %j",
  (parts) => {
    expect(() => formatDeviceName(parts)).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT" }));
  },
);

test("reads back whatever it formats", () => {
  const word = fc.stringMatching(/^[A-Za-z][A-Za-z0-9_]{0,6}$/);
  const index = fc.nat();
  const parts = fc.record(
    { job: word, replica: index, task: index, type: word, id: index },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(parts, (name) => expect(parseDeviceName(formatDeviceName(name))).toEqual(name)),
    { seed: 1 },
  );
});
