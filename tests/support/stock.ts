// CI also runs the tests on the oldest protobuf-es that we support, which drops `__proto__` keys and a leading
// U+FEFF, and accepts invalid UTF-8. Tests compare with the copy that the plugin is built on, which stays the newest.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { create } from "@bufbuild/protobuf";

const plugin = createRequire(import.meta.url).resolve("@bufbuild/protoplugin");
const commonJs = createRequire(plugin).resolve("@bufbuild/protobuf");

/** The newest protobuf-es. */
export const stock = await import(new URL("../esm/index.js", pathToFileURL(commonJs)).href);

/** Whether the code under test runs on an older protobuf-es. */
export const isOldRuntime = stock.create !== create;

/** These files and their imports, described by {@link stock}. Old descriptors lack what it and the generator read. */
export function stockRegistry(roots) {
  const files = new Set();
  const add = (file) => {
    if (files.has(file)) return;
    file.dependencies.forEach(add);
    files.add(file);
  };
  for (const file of roots) add(file);
  const file = Array.from(files, ({ proto }) => proto);
  return stock.createFileRegistry({ $typeName: "google.protobuf.FileDescriptorSet", file });
}

/** Strict equality. Each copy of protobuf-es has its own prototypes for defaults, so with two those are left out. */
export function assertSameMessage(actual, expected, note) {
  const comparable = isOldRuntime ? structuredClone : (message) => message;
  assert.deepEqual(comparable(actual), comparable(expected), note);
}
