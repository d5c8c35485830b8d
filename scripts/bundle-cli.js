// Replaces the command line's entry point with a single file. Loading some 250 modules was half of a small run.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const NOTICES = "main.js.LICENSES.txt";

const { metafile } = await build({
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist/src/cli",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // The same parser as ES modules, and without a look at process.env for every token.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  banner: {
    // Commander is CommonJS, and needs a `require` for Node's own modules.
    js: `// Includes third-party code: see ${NOTICES}.
import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);`,
  },
});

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
writeFileSync(`dist/src/cli/${NOTICES}`, [...new Set(notices)].filter(Boolean).join("\n"));
