// Bundles the command line into one script. Loading its 250 modules one by one would be half of a small run.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

// CommonJS, because Node starts it sooner than a module.
const BUNDLE = "dist/src/cli/main.cjs";

const { metafile } = await build({
  entryPoints: ["src/cli/main.ts"],
  outfile: BUNDLE,
  bundle: true,
  minify: true,
  metafile: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  // The same parser as ES modules, and without a look at process.env for every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // Only `createRequire` is given it, and that takes a path too.
  define: { "import.meta.url": "__filename" },
  banner: { js: '// Includes third-party code: see main.cjs.LICENSES.txt.\n"use strict";' },
});
chmodSync(BUNDLE, 0o755);

/** A package's licence file, or else the notice at the top of the source file. */
function noticeFor(file) {
  const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file);
  const text = existsSync(`${folder}/LICENSE`)
    ? readFileSync(`${folder}/LICENSE`, "utf8")
    : /^(?:\/\/.*\n)*/.exec(readFileSync(file, "utf8"))[0].replace(/^\/\/ ?/gm, "");
  return text && `--- ${name} ---\n\n${text}`;
}

const notices = Object.keys(metafile.inputs)
  .filter((file) => file.includes("node_modules/"))
  .map(noticeFor);
writeFileSync(`${BUNDLE}.LICENSES.txt`, [...new Set(notices)].filter(Boolean).join("\n"));
