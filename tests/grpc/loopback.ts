import { promisify } from "node:util";
import { credentials, Server, ServerCredentials } from "@grpc/grpc-js";
import { afterEach } from "@jest/globals";
import { createClient } from "fieldwise/grpc";

const running = [];
afterEach(() => {
  for (const stop of running.splice(0)) stop();
});

/** Starts a grpc-js server for one test, and gives its port. */
export async function listen(addServices, options) {
  const server = new Server(options);
  addServices(server);
  running.push(() => server.forceShutdown());
  return promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());
}

/** Closes a client when the test ends. */
export function closing(client) {
  running.push(() => client.close());
  return client;
}

/** Our client, for a local port. */
export const clientOf = (codecs, port) =>
  closing(createClient(codecs, `127.0.0.1:${port}`, credentials.createInsecure()));

/** A unary call as a promise. */
export const call = (client, name, request) => promisify(client[name].bind(client))(request);
