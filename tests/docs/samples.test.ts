// Every `ts` block in the manual is type-checked and run against the built package.
// Blocks with a title are the files of a project, which tests/package/install.ts sets up.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { root } from "../support/compile.js";
import { brokenLinks, pagesIn, promisedOutput } from "../support/samples.js";

const pages = pagesIn(root);
const samples = pages.flatMap(({ name, text }) =>
  [...text.matchAll(/^```ts\n(.*?)^```$/gms)].map(([, code], index) => ({
    id: `${name.replace(/\W/g, "-")}-${index + 1}`,
    code,
  })),
);
const folder = join(root, ".cache/samples");
let compiler = {};

beforeAll(() => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { id, code } of samples) writeFileSync(join(folder, `${id}.ts`), code);
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  compiler = spawnSync(join(root, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
});

test("the samples type-check", () => {
  expect(compiler).toMatchObject({ stdout: "", status: 0 });
});

test.each(samples)("$id prints what it says", ({ id, code }) => {
  const env = { ...process.env, FORCE_COLOR: "0" };
  const printed = execFileSync(process.execPath, [join(folder, `${id}.js`)], {
    cwd: root,
    encoding: "utf8",
    env,
  });
  expect(printed.split("\n")).toEqual(expect.arrayContaining(promisedOutput(code)));
});

test("the links lead somewhere", () => {
  expect(brokenLinks(root)).toEqual([]);
});

test("the tour accepts one update and refuses another", () => {
  const output = execFileSync(join(root, "node_modules/.bin/tsx"), ["examples/tour.ts"], {
    cwd: root,
    encoding: "utf8",
  });
  expect(output).toMatch(
    /and back: equal.*accepted.*staging.*refused.*new_spot_instances to new_on_demand_instances/s,
  );
});
