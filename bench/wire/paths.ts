import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bench = join(root, "bench");
export const googleapis = join(root, "node_modules/google-proto-files");

/** Generated code finds its runtime by where it lies: ours under the root, the peers' under bench/. */
export const ownFolder = join(root, ".cache/bench-wire");
export const peerFolder = join(bench, ".cache/wire");

/** A program that npm installed in `folder`. */
export function bin(name: string, folder = root): string {
  return join(folder, "node_modules/.bin", name);
}
