// One end of one contender, in a process of its own. It answers each order from run.ts with one message.
import { CALLS, type Client, STACKS } from "./stacks.js";

/** How many calls a client keeps going at once, so that neither end waits for the other. */
const IN_FLIGHT = 8;

export type Order =
  | { readonly to: "serve"; readonly stack: keyof typeof STACKS }
  | { readonly to: "connect"; readonly stack: keyof typeof STACKS; readonly port: number }
  | { readonly to: "call"; readonly name: keyof typeof CALLS; readonly milliseconds: number }
  | { readonly to: "report CPU" };

let client: Client;

/** Gives a port, a count of calls, or microseconds of CPU time. */
async function follow(order: Order): Promise<number> {
  switch (order.to) {
    case "serve":
      return STACKS[order.stack].serve();
    case "connect":
      client = STACKS[order.stack].connect(order.port);
      return order.port;
    case "call": {
      const end = performance.now() + order.milliseconds;
      let calls = 0;
      const keepCalling = async (): Promise<void> => {
        for (; performance.now() < end; calls++) {
          if (!(await CALLS[order.name].call(client))) throw new Error(`wrong response to ${order.name}`);
        }
      };
      await Promise.all(Array.from({ length: IN_FLIGHT }, keepCalling));
      return calls;
    }
    case "report CPU": {
      const { user, system } = process.cpuUsage();
      return user + system;
    }
  }
}

process.on("message", async (order: Order) => process.send?.(await follow(order)));
process.on("disconnect", () => process.exit());
process.send?.(0);
