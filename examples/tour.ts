// What `npm start` runs: a cluster goes over the wire and back, and gets one allowed and one refused update.
import { readFileSync } from "node:fs";
import { create, equals, fromJsonString } from "@bufbuild/protobuf";
import { defineResource } from "fieldwise";
import { type Cluster, ClusterCodec, ClusterSchema } from "fieldwise/hypercompute";

const cluster = fromJsonString(ClusterSchema, readFileSync(new URL("cluster.json", import.meta.url), "utf8"));
console.log(`Read ${cluster.name}`);

const bytes = ClusterCodec.toBinary(cluster);
const stored = ClusterCodec.fromBinary(bytes);
console.log(
  `Through ${bytes.length} wire bytes and back: ${equals(ClusterSchema, cluster, stored) ? "equal" : "different"}`,
);

const clusters = defineResource(ClusterSchema);

function update(title: string, patch: Cluster, mask: string[]): void {
  console.log(`\n${title}, with the mask ${mask.join(",")}`);
  const result = clusters.applyUpdate(stored, patch, mask);
  if (result.ok) console.log("  accepted; the labels are now", result.value.labels);
  else for (const { message } of result.violations) console.log(`  refused: ${message}`);
}

update("Changing a label", create(ClusterSchema, { labels: { env: "staging" } }), ["labels.env"]);

const onDemand = {
  case: "newOnDemandInstances",
  value: { zone: "us-central1-a", machineType: "a3-highgpu-8g" },
} as const;
update(
  "Switching the GPUs from spot to on-demand",
  create(ClusterSchema, { computeResources: { gpu: { config: { config: onDemand } } } }),
  ["compute_resources.gpu"],
);
