// What the interceptor adds to a unary call.
//
// "call" is the median time of a gRPC call over loopback, with client and server in this process, a handler
// that returns a ready answer, and no interceptor: as cheap as a real call gets. "added" compares the median
// on a server that has the interceptor, with calls going to the two in turn. That is noisy to a percent or so,
// so "alone" also times the interceptor around a handler that does nothing. The last rows mark startup
// scripts INPUT_ONLY, so that there is something to drop.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { create, type DescMethodUnary, fromJsonString, type MessageInitShape } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import type { Interceptor, UnaryRequest, UnaryResponse } from "@connectrpc/connect";
import { connectNodeAdapter, createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import {
  ClusterSchema,
  ComputeInstanceSlurmNodeSetSchema,
  HypercomputeCluster,
} from "../../dist/src/apis/hypercompute/index.js";
import { createServerOptions } from "../../dist/src/connect/index.js";
import { median, printTable } from "../measure.js";

const CALLS_MS = 5000;
const ALONE_MS = 500;

type Call = () => Promise<unknown>;
type Init = MessageInitShape<DescMethodUnary["input"]>;

const json = readFileSync(new URL("../../examples/cluster.json", import.meta.url), "utf8");
const cluster = fromJsonString(ClusterSchema, json);
const { name } = cluster;
const parent = "projects/p/locations/l";
const operation = { done: true, result: { case: "response", value: anyPack(ClusterSchema, cluster) } };
const patch = {
  cluster: { name, labels: { env: "dev" } },
  updateMask: { paths: ["description", "labels.env"] },
};
const page = { clusters: Array(100).fill(cluster) };

const { getCluster, createCluster, updateCluster, listClusters } = HypercomputeCluster.method;
const plain = createServerOptions([HypercomputeCluster]).interceptors;
const dropping = createServerOptions([HypercomputeCluster], {
  behaviors: { [`${ComputeInstanceSlurmNodeSetSchema.typeName}.startup_script`]: ["INPUT_ONLY"] },
}).interceptors;

/** The median microseconds of two calls, made in turn. The first half of the time is warm-up. */
async function compare(a: Call, b: Call, milliseconds: number): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (const end = performance.now() + milliseconds; performance.now() < end; ) {
    for (const side of [0, 1, 1, 0] as const) {
      const start = performance.now();
      await (side === 0 ? a : b)();
      times[side].push((performance.now() - start) * 1000);
    }
  }
  const warm = times[0].length / 2;
  return [median(times[0].slice(warm)), median(times[1].slice(warm))];
}

async function row(
  label: string,
  method: DescMethodUnary,
  [input, output]: [object, object],
  interceptors: Interceptor[],
): Promise<Record<string, string | number>> {
  const request = create(method.input, input as Init);
  const response = create(method.output, output as Init);

  async function serve(using: Interceptor[]): Promise<{ call: Call; stop: () => void }> {
    const handler = connectNodeAdapter({
      routes: (router) => router.rpc(method, () => response),
      interceptors: using,
    });
    const server = createServer(handler).listen(0, "127.0.0.1");
    await once(server, "listening");
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const sessionManager = new Http2SessionManager(baseUrl);
    const transport = createGrpcTransport({ baseUrl, sessionManager });
    return {
      call: () => transport.unary(method, undefined, undefined, undefined, request),
      stop() {
        sessionManager.abort();
        server.close();
      },
    };
  }
  const [bare, checked] = [await serve([]), await serve(interceptors)];
  const [call, checkedCall] = await compare(bare.call, checked.call, CALLS_MS);
  bare.stop();
  checked.stop();

  const context = { stream: false, method, message: request } as UnaryRequest;
  const idle = async (): Promise<UnaryResponse> =>
    ({ stream: false, method, message: response }) as UnaryResponse;
  const intercepted = interceptors.reduce<Parameters<Interceptor>[0]>((next, wrap) => wrap(next), idle);
  const [idleTime, interceptedTime] = await compare(idle, () => intercepted(context), ALONE_MS);
  return {
    method: label,
    "call, µs": call,
    "added, %": 100 * (checkedCall / call - 1),
    "alone, µs": interceptedTime - idleTime,
  };
}

printTable("The interceptor's cost in a unary call", [
  await row("get, no interceptor (control)", getCluster, [{ name }, cluster], []),
  await row("get", getCluster, [{ name }, cluster], plain),
  await row("create", createCluster, [{ parent, clusterId: "c", cluster }, operation], plain),
  await row("update", updateCluster, [patch, operation], plain),
  await row("list of 100", listClusters, [{ parent }, page], plain),
  await row("get, dropping", getCluster, [{ name }, cluster], dropping),
  await row("list of 100, dropping", listClusters, [{ parent }, page], dropping),
  await row("update, dropping inside an Any", updateCluster, [patch, operation], dropping),
]);
