import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buf, root } from "../support/compile.js";

const { bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Runs protoc-gen-es and the built protoc-gen-fieldwise on `input`, with the same options, into `out`. */
export function generate(input, out, options, ...bufArguments) {
  const plugins = ["node_modules/.bin/protoc-gen-es", bin["protoc-gen-fieldwise"]].map((plugin) => ({
    local: [process.execPath, join(root, plugin)],
    out,
    opt: options,
  }));
  const template = JSON.stringify({ version: "v2", plugins });
  execFileSync(buf, ["generate", input, "--template", template, ...bufArguments], { cwd: root });
}
