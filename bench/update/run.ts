// Update checks as multiples of stock `equals(schema, m, clone(schema, m))`, and how their cost grows.
// Calls rotate through 16 clusters. Stored and patch are decoded apart, as in a server, so that they share
// no strings, and each patch changes the description, a label and a node count.
import assert from "node:assert/strict";
import { clone, equals, fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Cluster, ClusterSchema } from "../../dist/src/apis/hypercompute/index.js";
import { defineResource } from "../../dist/src/index.js";
import { measure, printTable } from "../measure.js";
import { cluster } from "./cluster.js";
import { googleSamples } from "./google.js";
import { scalingRows } from "./scaling.js";

const clusters = defineResource(ClusterSchema);
const decoded = (message: Cluster): Cluster => fromBinary(ClusterSchema, toBinary(ClusterSchema, message));

/** Makes a timer for calls on a stored cluster of `size` and an edit of it. */
function timer(
  size: number,
  variants: number,
): (call: (stored: Cluster, patch: Cluster) => unknown) => number {
  const pairs = Array.from({ length: variants }, (_, variant): [Cluster, Cluster] => {
    const patch = cluster(size, variant);
    patch.description += ", resized";
    patch.labels.env = "staging";
    const slurm = patch.orchestrator?.option.value;
    assert(slurm && "nodeSets" in slurm && slurm.nodeSets[0]);
    slurm.nodeSets[0].staticNodeCount += 4n;
    return [decoded(cluster(size, variant)), decoded(patch)];
  });
  for (const pair of pairs) assert.deepEqual(clusters.validateUpdate(...pair, ["*"]), []);
  return (call) => measure((i) => call(...(pairs[i % variants] as [Cluster, Cluster])));
}

const usual = timer(8, 16);
const large = timer(8000, 1);
const validate =
  (...mask: string[]) =>
  (stored: Cluster, patch: Cluster) =>
    clusters.validateUpdate(stored, patch, mask);
const stock = usual((stored) => equals(ClusterSchema, stored, clone(ClusterSchema, stored)));
const deepPath = "orchestrator.slurm.login_nodes.count";
const times: Record<string, number> = {
  "stock clone and compare": stock,
  "`validateUpdate`, mask `*`": usual(validate("*")),
  "`applyUpdate`, mask `*`": usual((stored, patch) => clusters.applyUpdate(stored, patch, ["*"])),
  "`validateUpdate`, `description`": usual(validate("description")),
  "the same, cluster 1,000 times larger": large(validate("description")),
  "`validateUpdate`, `labels.env`": usual(validate("labels.env")),
  [`\`validateUpdate\`, \`${deepPath}\``]: usual(validate(deepPath)),
  "`validateUpdate`, no mask": usual((stored, patch) => clusters.validateUpdate(stored, patch)),
  "`planUpdate`": usual((live, desired) => clusters.planUpdate(live, desired)),
  "`prepareCreate`": usual((stored) => clusters.prepareCreate(stored)),
  "`prepareResponse`": usual((stored) => clusters.prepareResponse(stored)),
};
printTable(
  `Updates of a ${toBinary(ClusterSchema, cluster(8, 0)).length}-byte Cluster`,
  Object.entries(times).map(([call, time]) => ({
    Call: call,
    µs: time,
    "Times stock's speed": stock / time,
  })),
);
printTable(
  "One small edit to other Google resources, in times stock's speed",
  googleSamples().map(({ schema, stored, patch }) => {
    const resource = defineResource(schema);
    assert.deepEqual(resource.validateUpdate(stored, patch, ["*"]), []);
    const baseline = measure(() => equals(schema, stored, clone(schema, stored)));
    return {
      Resource: schema.typeName,
      Bytes: toBinary(schema, stored).length,
      "`validateUpdate`, mask `*`": baseline / measure(() => resource.validateUpdate(stored, patch, ["*"])),
      "`applyUpdate`, mask `*`": baseline / measure(() => resource.applyUpdate(stored, patch, ["*"])),
    };
  }),
);
if (!process.argv.includes("--quick"))
  printTable("Growth of `applyUpdate` and `planUpdate`, in ms", scalingRows());
