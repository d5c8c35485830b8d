// Bundles the command line and the generator, each into one script. Loading modules would be most of a small run.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** A package's licence file, or else the notice at the top of the source file. */
function noticeFor(file) {
  const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file);
  const text = existsSync(`${folder}/LICENSE`)
    ? readFileSync(`${folder}/LICENSE`, "utf8")
    : /^(?:\/\/.*\n)*/.exec(readFileSync(file, "utf8"))[0].replace(/^\/\/ ?/gm, "");
  return text && `--- ${name} ---\n\n${text}`;
}

async function bundle(folder, options) {
  // CommonJS, because Node starts it sooner than a module.
  const outfile = `dist/${folder}/main.cjs`;
  const { metafile } = await build({
    entryPoints: [`${folder}/main.ts`],
    outfile,
    bundle: true,
    minify: true,
    metafile: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    // Only `createRequire` is given it, and that takes a path too.
    define: { "import.meta.url": "__filename" },
    banner: { js: '// Includes third-party code: see main.cjs.LICENSES.txt.\n"use strict";' },
    ...options,
  });
  chmodSync(outfile, 0o755);
  const notices = Object.keys(metafile.inputs)
    .filter((file) => file.includes("node_modules/"))
    .map(noticeFor);
  writeFileSync(`${outfile}.LICENSES.txt`, [...new Set(notices)].filter(Boolean).join("\n"));
}

/** protoplugin loads TypeScript to transpile for plugins that print no JavaScript. Ours prints all three targets. */
const withoutTranspiler = {
  name: "without-transpiler",
  setup: ({ onLoad }) =>
    onLoad({ filter: /protoplugin.dist.esm.transpile\.js$/ }, () => ({ contents: "export let transpile;" })),
};

export async function bundlePrograms() {
  // The same parser as ES modules, and without a look at process.env for every token.
  await bundle("src/cli", { alias: { yaml: "./node_modules/yaml/browser/index.js" } });
  await bundle("src/codegen", { plugins: [withoutTranspiler] });
}
