// A user's project in a temporary folder, made of the titled code blocks of docs/own-schema.md.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root, scratchFolder } from "../support/compile.js";
import { promisedOutput } from "../support/samples.js";

const page = readFileSync(join(root, "docs/own-schema.md"), "utf8");

export const tutorial = {
  files: Object.fromEntries(
    [...page.matchAll(/^```\w+ title="(.+?)"\n(.*?)^```$/gms)].map(([, name, text]) => [name, text]),
  ),
  runtime: page.match(/^npm install \S+\.tgz (.*)$/m)[1],
  tools: page.match(/^npm install --save-dev (@bufbuild\/buf.*)$/m)[1],
  protoc: page.match(/^```sh\n([^`]*protoc -I[^`]*)```$/m)[1],
};

/** The tutorial's buf.gen.yaml, with the options of both plugins replaced. */
export const generatingWith = (options) => ({
  "buf.gen.yaml": tutorial.files["buf.gen.yaml"].replaceAll("target=ts, import_extension=js", options),
});

// npm puts this repository's own tools on the PATH, and they would hide one that the package fails to bring.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  NO_COLOR: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

/** Runs `steps` in a new project that holds the tutorial's files and these, and removes it if they pass. */
export function inProject(files, steps) {
  const cwd = scratchFolder({ ...tutorial.files, "package.json": '{ "type": "module" }', ...files });
  function execute(command, shouldPass) {
    const { status, stdout, stderr } = spawnSync(command, { cwd, env, encoding: "utf8", shell: true });
    assert.equal(status === 0, shouldPass, `${command} exited with ${status} in ${cwd}\n${stdout}${stderr}`);
    return stdout + stderr;
  }
  steps({
    cwd,
    run: (command) => execute(command, true),
    refusal: (command) => execute(command, false),
    write: (name, text) => writeFileSync(join(cwd, name), text),
    /** Runs the tutorial's program, which has to print what its comments promise. */
    runMain: (command) =>
      assert.deepEqual(execute(command, true).trim().split("\n"), promisedOutput(tutorial.files["main.ts"])),
  });
  rmSync(cwd, { recursive: true });
}
