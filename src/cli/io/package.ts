import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

// This file and the bundle, dist/src/cli/main.cjs, are both three folders below package.json.
const manifest = createRequire(import.meta.url).resolve("../../../package.json");

/** Where fieldwise is installed. */
export const packageFolder = dirname(manifest);

/** The installed version. */
export const version: string = JSON.parse(readFileSync(manifest, "utf8")).version;
