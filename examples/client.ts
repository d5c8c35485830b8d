// Brings a cluster on the example server in line with a YAML file: npm run example:client [-- FILE]
import { readFileSync } from "node:fs";
import { fromJson } from "@bufbuild/protobuf";
import { ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { defineResource } from "fieldwise";
import { fromConnectError } from "fieldwise/connect";
import { ClusterSchema, HypercomputeCluster } from "fieldwise/hypercompute";
import { parse } from "yaml";

const clusters = defineResource(ClusterSchema);
const baseUrl = `http://127.0.0.1:${process.env.PORT ?? 8080}`;
const client = createClient(HypercomputeCluster, createGrpcTransport({ baseUrl }));

try {
  const file = process.argv[2] ?? new URL("desired-cluster.yaml", import.meta.url);
  const desired = fromJson(ClusterSchema, parse(readFileSync(file, "utf8")));
  const live = await client.getCluster({ name: desired.name });

  // plan.violations already has what the server will refuse. This sends it anyway, to show the error.
  const plan = clusters.planUpdate(live, desired);
  for (const { kind, path } of plan.changes) console.log(kind, path);

  // An empty mask would mean "every field that is set", so with no paths there is no call.
  if (plan.paths.length > 0)
    await client.updateCluster({ cluster: desired, updateMask: { paths: plan.paths } });
  console.log(plan.paths.length > 0 ? `Updated ${plan.paths.join(", ")}` : "Up to date");
} catch (error) {
  const { violations } = fromConnectError(error);
  for (const { reason, message } of violations) console.error(`${reason} ${message}`);
  if (violations.length === 0) console.error(ConnectError.from(error).rawMessage);
  process.exitCode = 1;
}
