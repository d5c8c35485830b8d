#!/usr/bin/env node
// Starts run.ts from the bundle that scripts/bundle-cli.js writes. Most of a small run would go into compiling.

// An `import` of these would load all that they otherwise load on demand.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { setFlagsFromString } = process.getBuiltinModule("node:v8");
const { Script } = process.getBuiltinModule("node:vm");

const filename = `${import.meta.dirname}/bundle.js`;
// V8 ignores the bytecode of another version of itself, but does not check the platform.
const bytecode = `${filename}.${process.platform}-${process.arch}.cache`;
const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});

// Node 20 starts to optimize code that a small run has already finished with. Later versions lack the flag.
if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=1000000");

script.runInThisContext()(process.getBuiltinModule, import.meta.url);
