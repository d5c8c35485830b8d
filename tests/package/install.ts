// Installs the package into empty projects, from a tarball and from git, and follows docs/own-schema.md there.
// The git install takes the last commit, not the working tree.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, scratchFolder } from "../support/compile.js";
import { promisedOutput } from "../support/samples.js";

const page = readFileSync(join(root, "docs/own-schema.md"), "utf8");
const files = Object.fromEntries(
  [...page.matchAll(/^```\w+ title="(.+?)"\n(.*?)^```$/gms)].map(([, name, text]) => [name, text]),
);
const [installTools] = page.match(/^npm install --save-dev @bufbuild\/buf.*$/m);
const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const entries = Object.keys(exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => `fieldwise${path.slice(1)}`);

// npm puts this repository's own tools on the PATH, and they would hide one that the package fails to bring.
const PATH = process.env.PATH.split(":")
  .filter((folder) => !folder.includes("node_modules"))
  .join(":");
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name))),
  PATH,
};

function tryPackage(source, target) {
  const cwd = scratchFolder({
    ...files,
    "buf.gen.yaml": files["buf.gen.yaml"].replaceAll("target=ts", `target=${target}`),
    "package.json": '{ "type": "module" }',
    "live.json": '{ "name": "disks/a", "zone": "east", "sizeGb": 10 }',
    "desired.yaml": "zone: west\nsize_gb: 20\n",
    "required.cts": entries
      .map((entry, i) => `import m${i} = require("${entry}");\nconsole.log(Object.keys(m${i}).length);`)
      .join("\n"),
  });
  const run = (command) => execSync(command, { cwd, env, encoding: "utf8" });
  const refusal = (command) => {
    const { status, stdout, stderr } = spawnSync(command, { cwd, env, encoding: "utf8", shell: true });
    assert.notEqual(status, 0, command);
    return stdout + stderr;
  };

  run(`npm install ${source} @bufbuild/protobuf`);
  assert(!existsSync(join(cwd, "node_modules/@bufbuild/buf")), "a library user downloads buf");
  assert.match(run("npx fieldwise describe Cluster"), /compute_resources/);
  assert.match(refusal("npx fieldwise describe Disk --schema proto"), /@bufbuild\/buf/);

  run(`${installTools} @connectrpc/connect@2.1.2`);
  assert.match(run("npx tsc --version"), /Version 7\./);
  run("npx buf generate && npx tsc");
  assert.deepEqual(run("node main.js").trim().split("\n"), promisedOutput(files["main.ts"]));
  assert.match(run("node required.cjs"), new RegExp(`^([1-9]\\d*\\n){${entries.length}}$`));

  assert.match(run("npx fieldwise describe Disk --schema proto"), /zone.*IMMUTABLE/);
  assert.match(
    refusal("npx fieldwise plan live.json desired.yaml --type Disk --schema proto"),
    /zone: cannot change/,
  );
  run("npx buf lint proto && npx buf build proto -o before.binpb");
  const schema = "proto/acme/v1/disk.proto";
  writeFileSync(join(cwd, schema), files[schema].replace("= REQUIRED", "= IMMUTABLE"));
  assert.match(refusal("npx buf breaking proto --against before.binpb"), /size_gb" became IMMUTABLE/);

  rmSync(cwd, { recursive: true });
  console.log(`ok: ${source.startsWith("git+") ? "git" : "tarball"} install, target=${target}`);
}

const packed = scratchFolder();
const name = execSync(`npm pack --silent --pack-destination ${packed}`, {
  cwd: root,
  encoding: "utf8",
}).trim();
const tarball = join(packed, name);
execSync(`publint --strict ${tarball} && attw ${tarball}`, { cwd: root, stdio: "inherit" });
for (const source of [tarball, `git+${pathToFileURL(root)}`]) {
  for (const target of ["ts", "js+dts"]) tryPackage(source, target);
}
rmSync(packed, { recursive: true });
