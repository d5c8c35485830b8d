// Writes the two files that src/cli/main.ts starts from: the command line as one script, and V8's bytecode for it.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const BUNDLE = "dist/src/cli/bundle.js";

const { metafile } = await build({
  entryPoints: ["src/cli/run.ts"],
  outfile: BUNDLE,
  bundle: true,
  minify: true,
  metafile: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  // The same parser as ES modules, and without a look at process.env for every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  define: { "import.meta.url": "mainUrl" },
  banner: {
    js: '// Includes third-party code: see bundle.js.LICENSES.txt.\n(function (require, mainUrl) { "use strict";',
  },
  footer: { js: "})" },
});

// V8 would put off compiling each function until it is called. It takes back bytecode only under the same flags.
setFlagsFromString("--no-lazy");
const script = new Script(readFileSync(BUNDLE, "utf8"));
setFlagsFromString("--lazy");
writeFileSync(`${BUNDLE}.${process.platform}-${process.arch}.cache`, script.createCachedData());

chmodSync("dist/src/cli/main.js", 0o755);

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
