import { create } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { ClusterSchema } from "fieldwise/hypercompute";
import { Corners, message, Widget } from "../schemas.js";

const gpu = (config) => ({
  computeResources: { gpu: { config: { [config]: { zone: "z", machineType: "m" } } } },
});
const messages = (schema, stored, patch) =>
  defineResource(schema)
    .validateUpdate(stored, patch, ["*"])
    .filter(({ reason }) => reason === "IMMUTABLE")
    .map((violation) => violation.message);

test.each([
  [
    ClusterSchema,
    gpu("newSpotInstances"),
    gpu("newOnDemandInstances"),
    'compute_resources["gpu"].config.config: cannot change from new_spot_instances to new_on_demand_instances after creation',
  ],
  [Widget, { region: "a" }, { region: "b" }, 'region: cannot change from "a" to "b" after creation'],
  [
    Widget,
    { steps: ["a"] },
    { steps: ["a", "b"] },
    'steps: cannot change from ["a"] to ["a", "b"] after creation',
  ],
  [
    Widget,
    {},
    { spec: { zone: "z", disks: 2 } },
    'spec: cannot change from unset to {zone: "z", disks: 2} after creation',
  ],
  [
    Corners,
    { byNumber: { 1: "a", 2: "b" } },
    { byNumber: { 1: "a", 2: "c" } },
    'by_number: cannot change [2] from "b" to "c" after creation',
  ],
  [
    Corners,
    { start: "2026-01-01T00:00:00Z" },
    {},
    'start: cannot change from "2026-01-01T00:00:00Z" to unset after creation',
  ],
  [
    Corners,
    { fixedRules: [{ name: "r", exceptions: [{ name: "e", match: "a" }] }] },
    { fixedRules: [{ name: "r", exceptions: [{ name: "e", match: "b" }] }] },
    'fixed_rules: cannot change [0].exceptions[0].match from "a" to "b" after creation',
  ],
  [Corners, { main: { token: "t" } }, {}, "main: cannot change from {} to unset after creation"],
  [Corners, { pin: "1234" }, { pin: "9999" }, "pin: cannot change after creation"],
  [
    Corners,
    {},
    { main: { match: "m", exceptions: [{ token: "t" }] } },
    'main: cannot change from unset to {match: "m", exceptions: [{}]} after creation',
  ],
  [Corners, {}, { main: { match: "m" } }, 'main: cannot change from unset to {match: "m"} after creation'],
])("a message says what changed, unless that is secret: %#", (schema, stored, patch, expected) => {
  expect(messages(schema, message(schema, stored), message(schema, patch))).toEqual([expected]);
});

test("the payload of an unknown Any may hold a secret, and is not shown", () => {
  const patch = create(Corners, { payload: { typeUrl: "t/x", value: Uint8Array.of(1) } });
  expect(messages(Corners, create(Corners), patch)).toEqual([
    'payload: cannot change from unset to {type_url: "t/x"} after creation',
  ]);
});

test("a message stays short and printable, while the path is exact", () => {
  const key = `\u001b[31m${"k".repeat(5000)}`;
  const [stored, patch] = ["1", "2"].map((big) =>
    create(Corners, { children: { [key]: { name: "n", etag: [1], big, config: { text: big + key } } } }),
  );
  const violations = defineResource(Corners).validateUpdate(stored, patch, ["*"]);
  expect(violations.map(({ path }) => path)).toEqual([`children["${key}"].config`, `children["${key}"].big`]);
  for (const { message } of violations) expect(message).toMatch(/^[ -~…]{1,400}$/);
});
