// The HypercomputeCluster service over Connect, gRPC and gRPC-Web, with its state in memory.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { create, fromJsonString } from "@bufbuild/protobuf";
import { type Any, anyPack, EmptySchema, timestampNow } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { defineResource, type Result } from "fieldwise";
import { createServerOptions, toConnectError } from "fieldwise/connect";
import {
  type Cluster,
  ClusterSchema,
  HypercomputeCluster,
  type Operation,
  OperationSchema,
} from "fieldwise/hypercompute";

const clusters = defineResource(ClusterSchema);
const seed = fromJsonString(ClusterSchema, readFileSync(new URL("cluster.json", import.meta.url), "utf8"));
const store = new Map([[seed.name, seed]]);

// The interceptor has refused any request that lacks a REQUIRED field, such as `cluster`, by now.
const service: ServiceImpl<typeof HypercomputeCluster> = {
  createCluster({ parent, clusterId, cluster = create(ClusterSchema) }) {
    const name = `${parent}/clusters/${clusterId}`;
    if (!/^projects\/[\w-]+\/locations\/[\w-]+\/clusters\/[a-z][a-z\d-]{0,62}$/.test(name)) {
      throw new ConnectError("parent or cluster_id is malformed", Code.InvalidArgument);
    }
    if (store.has(name)) throw new ConnectError("the cluster exists", Code.AlreadyExists);
    return save({ ...accepted(clusters.prepareCreate(cluster)), name, createTime: timestampNow() });
  },

  getCluster: ({ name }) => load(name),

  listClusters({ parent, pageSize, pageToken, filter, orderBy }) {
    if (filter || orderBy)
      throw new ConnectError("filter and order_by are not supported", Code.Unimplemented);
    const names = [...store.keys()]
      .filter((name) => name.startsWith(`${parent}/`) && name > pageToken)
      .sort();
    const page = names.slice(0, pageSize > 0 ? pageSize : 50);
    return { clusters: page.map(load), nextPageToken: page.length < names.length ? (page.at(-1) ?? "") : "" };
  },

  // Nothing is awaited between load and save, so no update is lost. With a database, use a transaction.
  updateCluster({ cluster = create(ClusterSchema), updateMask }) {
    return save(accepted(clusters.applyUpdate(load(cluster.name), cluster, updateMask)));
  },

  deleteCluster({ name }) {
    store.delete(load(name).name);
    return finished(anyPack(EmptySchema, create(EmptySchema)));
  },
};

function accepted(result: Result<Cluster>): Cluster {
  if (!result.ok) throw toConnectError(result.violations, { prefix: "cluster" });
  return result.value;
}

function load(name: string): Cluster {
  const cluster = store.get(name);
  if (cluster === undefined) throw new ConnectError("no such cluster", Code.NotFound);
  return cluster;
}

function save(cluster: Cluster): Operation {
  cluster.updateTime = timestampNow();
  store.set(cluster.name, cluster);
  return finished(anyPack(ClusterSchema, cluster));
}

function finished(value: Any): Operation {
  return create(OperationSchema, {
    name: `operations/${randomUUID()}`,
    done: true,
    result: { case: "response", value },
  });
}

export const server = createServer(
  connectNodeAdapter({
    routes: (router) => router.service(HypercomputeCluster, service),
    ...createServerOptions([HypercomputeCluster]),
  }),
).listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
