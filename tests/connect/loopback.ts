import { once } from "node:events";
import { createServer } from "node:http2";
import { connectNodeAdapter, Http2SessionManager } from "@connectrpc/connect-node";
import { afterEach } from "@jest/globals";

const running = [];
afterEach(() => {
  for (const stop of running.splice(0)) stop();
});

/** Starts a Connect server for one test, and gives the options for a transport to it. */
export async function listen(adapterOptions) {
  const server = createServer(connectNodeAdapter(adapterOptions)).listen(0, "127.0.0.1");
  await once(server, "listening");
  running.push(() => server.close());
  return dial(server.address().port);
}

/** The options for a transport to a local port, whose connection ends with the test. */
export function dial(port) {
  const baseUrl = `http://127.0.0.1:${port}`;
  const sessionManager = new Http2SessionManager(baseUrl);
  running.push(() => sessionManager.abort());
  return { baseUrl, sessionManager, httpVersion: "2" };
}
