// The example server and client, over real loopback sockets.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { connect } from "node:http2";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { fromJsonString } from "@bufbuild/protobuf";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";
import {
  createConnectTransport,
  createGrpcTransport,
  createGrpcWebTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { afterAll, describe, expect, jest, test } from "@jest/globals";
import { createServiceRegistry, fromConnectError } from "fieldwise/connect";
import { ClusterSchema, HypercomputeCluster } from "fieldwise/hypercompute";
import { root, scratchFolder } from "../support/compile.js";

process.env.PORT = "0";
const log = jest.spyOn(console, "log").mockImplementation(() => {});
const { server } = await import("../../examples/server.js");
if (!server.listening) await once(server, "listening");
const { address, port } = server.address();
const baseUrl = `http://${address}:${port}`;

const sessionManager = new Http2SessionManager(baseUrl);
afterAll(async () => {
  sessionManager.abort();
  await promisify(server.close).call(server);
});

const jsonOptions = { registry: createServiceRegistry([HypercomputeCluster]) };
const clientOf = (createTransport, useBinaryFormat = true) =>
  createClient(
    HypercomputeCluster,
    createTransport({ baseUrl, httpVersion: "2", sessionManager, jsonOptions, useBinaryFormat }),
  );
const clients = {
  "Connect JSON": clientOf(createConnectTransport, false),
  "Connect binary": clientOf(createConnectTransport),
  gRPC: clientOf(createGrpcTransport),
  "gRPC-Web": clientOf(createGrpcWebTransport),
};

const sample = fromJsonString(ClusterSchema, readFileSync(join(root, "examples/cluster.json"), "utf8"));
const onDemand = {
  config: { config: { case: "newOnDemandInstances", value: { zone: "z", machineType: "m" } } },
};
const unpacked = (operation) => anyUnpack(operation.result.value, ClusterSchema);
const update = (client, cluster, ...paths) => client.updateCluster({ cluster, updateMask: { paths } });

let projects = 0;
const newParent = () => `projects/p${++projects}/locations/l`;
const newCluster = async (parent = newParent(), clusterId = "c", client = clients.gRPC) =>
  unpacked(await client.createCluster({ parent, clusterId, cluster: sample }));

async function refusal(call) {
  const error = await call.then(
    () => undefined,
    (thrown) => thrown,
  );
  return [error?.code, ...fromConnectError(error).violations.map(({ reason, path }) => `${reason} ${path}`)];
}

test("the server listens on loopback only", () => {
  expect(log).toHaveBeenCalledWith(`Listening on http://127.0.0.1:${port}`);
  expect(address).toBe("127.0.0.1");
});

describe.each(Object.entries(clients))("over %s", (_, client) => {
  test("clusters are created, listed page by page and deleted", async () => {
    const parent = newParent();
    const [a, b] = [await newCluster(parent, "a", client), await newCluster(parent, "b", client)];
    expect(a.name).toBe(`${parent}/clusters/a`);
    expect(a.orchestrator.option.value.loginNodes.instances).toEqual([]);
    expect(await refusal(newCluster(parent, "a", client))).toEqual([Code.AlreadyExists]);

    const first = await client.listClusters({ parent, pageSize: 1 });
    const second = await client.listClusters({ parent, pageSize: 1, pageToken: first.nextPageToken });
    expect([first.clusters, second.clusters, second.nextPageToken]).toEqual([[a], [b], ""]);

    await client.deleteCluster({ name: a.name });
    expect(await refusal(client.getCluster({ name: a.name }))).toEqual([Code.NotFound]);
  });

  test("a patch that lacks REQUIRED fields changes just what its mask names", async () => {
    const before = await newCluster();
    const orchestrator = { option: { case: "slurm", value: { defaultPartition: "prepare" } } };
    const patch = { name: before.name, description: "not masked", orchestrator };
    const after = unpacked(await update(client, patch, "orchestrator.slurm.default_partition"));
    before.orchestrator.option.value.defaultPartition = "prepare";
    expect(after).toEqual({ ...before, updateTime: after.updateTime });
    expect(await client.getCluster({ name: before.name })).toEqual(after);
  });

  test.each([
    ["compute_resources.gpu", 'IMMUTABLE cluster.compute_resources["gpu"].config.config'],
    ["orchestrator.slurm.partitions", "REQUIRED cluster.orchestrator.slurm.partitions"],
    ["descripton", "INVALID_MASK descripton"],
  ])("a refused update of %s leaves the cluster unchanged", async (path, expected) => {
    const before = await newCluster();
    const patch = { name: before.name, description: "new", computeResources: { gpu: onDemand } };
    expect(await refusal(update(client, patch, "description", path))).toEqual([
      Code.InvalidArgument,
      expected,
    ]);
    expect(await client.getCluster({ name: before.name })).toEqual(before);
  });

  test("thousands of violations with hostile keys arrive as one error", async () => {
    const keys = Array.from({ length: 2000 }, (_, index) => `${"😀\r\n%".repeat(60)}${index}`);
    const cluster = { computeResources: Object.fromEntries(keys.map((key) => [key, {}])) };
    const error = await client
      .createCluster({ parent: newParent(), clusterId: "c", cluster })
      .catch((thrown) => thrown);
    const { violations, omitted } = fromConnectError(error);
    expect([error.code, violations.length + omitted]).toEqual([Code.InvalidArgument, 2000]);
  });

  test("a request past 4 MiB is refused", async () => {
    const call = client.getCluster({ name: "x".repeat(4 * 2 ** 20) });
    expect(await refusal(call)).toEqual([Code.ResourceExhausted]);
  });
});

test("a misspelled JSON key is refused instead of erasing the field", async () => {
  const before = await newCluster();
  const session = connect(baseUrl);
  const request = session
    .request({
      ":method": "POST",
      ":path": `/${HypercomputeCluster.typeName}/UpdateCluster`,
      "content-type": "application/json",
    })
    .end(JSON.stringify({ cluster: { name: before.name, descripton: "new" }, updateMask: "description" }));
  const body = JSON.parse(await text(request).finally(() => session.close()));
  expect(body).toEqual({ code: "invalid_argument", message: expect.stringContaining('"descripton"') });
  expect(await clients.gRPC.getCluster({ name: before.name })).toEqual(before);
});

test("grpc-js, with Google's own schema, updates a cluster and reads a refusal", async () => {
  const definitions = loadSync(
    ["google/cloud/hypercomputecluster/v1beta/hypercompute_cluster.proto", "google/rpc/error_details.proto"],
    { includeDirs: [join(root, "node_modules/google-proto-files")] },
  );
  const decode = (typeName, bytes) => definitions[typeName].deserialize(bytes);
  const Client = grpc.makeClientConstructor(definitions[HypercomputeCluster.typeName], "HypercomputeCluster");
  const client = new Client(`${address}:${port}`, grpc.credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });
  const updateCluster = promisify(client.updateCluster.bind(client));
  const { name } = await newCluster();
  try {
    const done = await updateCluster({
      cluster: { name, labels: { Env: "dev" } },
      updateMask: { paths: ["labels.Env"] },
    });
    expect(decode(ClusterSchema.typeName, done.response.value).labels).toEqual({
      ...sample.labels,
      Env: "dev",
    });

    const gpu = { config: { newOnDemandInstances: { zone: "z", machineType: "m" } } };
    const request = {
      cluster: { name, computeResources: { gpu } },
      updateMask: { paths: ["compute_resources.gpu"] },
    };
    const error = await updateCluster(request).catch((thrown) => thrown);
    const status = decode("google.rpc.Status", error.metadata.get("grpc-status-details-bin")[0]);
    expect(error.code).toBe(grpc.status.INVALID_ARGUMENT);
    expect(decode("google.rpc.BadRequest", status.details[0].value).fieldViolations).toEqual([
      {
        field: 'cluster.compute_resources["gpu"].config.config',
        reason: "IMMUTABLE",
        // grpc-js leaves reserved characters percent-encoded.
        description: decodeURIComponent(error.details),
      },
    ]);
  } finally {
    client.close();
  }
});

test("the example client sends its plan once, and reports a refusal", async () => {
  const run = (...args) =>
    promisify(execFile)(join(root, "node_modules/.bin/tsx"), ["examples/client.ts", ...args], {
      cwd: root,
      env: { ...process.env, PORT: String(port) },
    });
  expect((await run()).stdout).toContain("Updated labels.cost-center, orchestrator.slurm.node_sets\n");
  expect((await run()).stdout).toBe("Up to date\n");

  const desired = readFileSync(join(root, "examples/desired-cluster.yaml"), "utf8");
  const folder = scratchFolder({ "c.yaml": desired.replace("newSpotInstances:", "newOnDemandInstances:") });
  await expect(
    run(join(folder, "c.yaml")).finally(() => rmSync(folder, { recursive: true })),
  ).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^IMMUTABLE cluster.compute_resources\["gpu"\]/),
  });
});

test("under concurrent valid and invalid requests, no update is lost and memory stays flat", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const { name } = await newCluster();
  const workers = Array(4).fill(Object.values(clients)).flat();
  // Each request carries 16 KB that is never stored, so that keeping requests would show.
  const ballast = "x".repeat(16_000);

  // Each worker counts up in a label of its own, and reads back what it wrote last.
  async function heapAfter(from, to) {
    const work = async (client, worker) => {
      const key = `worker-${worker}`;
      for (let step = from; step < to; step++) {
        const patch = {
          name,
          description: ballast,
          labels: { [key]: `${step + 1}` },
          computeResources: { gpu: onDemand },
        };
        const bad = step % 2 ? "compute_resources.gpu" : `no${worker}x${step}${ballast}`;
        expect((await refusal(update(client, patch, `labels.${key}`, bad)))[0]).toBe(Code.InvalidArgument);
        const { labels } = await client.getCluster({ name });
        expect(labels[key] ?? "0").toBe(`${step}`);
        await update(client, patch, `labels.${key}`);
      }
    };
    await Promise.all(workers.map(work));
    collectGarbage();
    return process.memoryUsage().heapUsed;
  }

  const warm = await heapAfter(0, 10);
  const growth = (await heapAfter(10, 40)) - warm;
  const { labels, computeResources } = await clients.gRPC.getCluster({ name });
  expect(labels).toEqual({
    ...sample.labels,
    ...Object.fromEntries(workers.map((_, worker) => [`worker-${worker}`, "40"])),
  });
  expect(computeResources).toEqual(sample.computeResources);
  expect(growth).toBeLessThan(3 * 2 ** 20);
});
