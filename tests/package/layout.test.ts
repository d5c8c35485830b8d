// The promises that docs/architecture.md makes about the tree. biome checks those about imports.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@jest/globals";
import { root } from "../support/compile.js";

const entriesOf = (folder, options) => readdirSync(join(root, folder), { withFileTypes: true, ...options });
const filesBelow = (folder) => entriesOf(folder, { recursive: true }).filter((entry) => entry.isFile());

test("no folder has more than 15 files", () => {
  const counts = new Map();
  for (const { parentPath } of ["src", "tests"].flatMap(filesBelow)) {
    counts.set(relative(root, parentPath), (counts.get(relative(root, parentPath)) ?? 0) + 1);
  }
  expect([...counts].filter(([, count]) => count > 15)).toEqual([]);
});

test.each(entriesOf("src").flatMap((entry) => (entry.isDirectory() ? entry.name : [])))(
  "src/%s has tests under the same name",
  (name) => expect(filesBelow(`tests/${name}`).some((file) => file.name.endsWith(".test.ts"))).toBe(true),
);

test("the files that the architecture page names exist", () => {
  const page = readFileSync(join(root, "docs/architecture.md"), "utf8");
  const paths = [...page.matchAll(/`([\w-]+\/[\w/-]+(?:\.ts|\/))`/g)].map(([, path]) =>
    path.replace(/^src\//, ""),
  );
  expect(paths).toContain("resource/update.ts");
  expect(paths.filter((path) => !existsSync(join(root, "src", path)))).toEqual([]);
});
