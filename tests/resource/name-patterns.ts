// Checks resource names against the patterns in googleapis. Run as a script, it takes all of them.
import assert from "node:assert/strict";
import { getOption } from "@bufbuild/protobuf";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { resource, resource_definition } from "../../gen/google/api/resource_pb.js";
import { resourceNames } from "../../src/resource/names.js";
import { bufBuild, googleapisInput } from "../support/compile.js";

/** Checks every pattern in these folders, or in all, and returns how many there were. */
export function checkPatterns(...folders) {
  const registry = bufBuild(...googleapisInput(folders));
  const ofMessages = [...registry]
    .filter(({ kind }) => kind === "message")
    .map((schema) => {
      const names = resourceNames(schema);
      assert.deepEqual(names.patterns, getOption(schema, resource).pattern);
      return names;
    });
  const ofFiles = [...registry.files]
    .flatMap((file) => getOption(file, resource_definition))
    .map(({ pattern }) => resourceNames(EmptySchema, pattern));
  return [...ofMessages, ...ofFiles].flatMap((names) => names.patterns.map((text) => check(names, text)))
    .length;
}

function check(names, pattern) {
  if (pattern === "*") return assert.deepEqual(names.parse("any/name/at/all"), {});
  const variables = [...pattern.matchAll(/\{(\w+)/g)].map(([, variable]) => variable);
  const parts = Object.fromEntries(variables.map((variable) => [variable, `my-${variable}`]));
  const name = pattern.replace(/\{(\w+)[^}]*\}/g, "my-$1");
  assert.equal(names.format(parts, pattern), name);
  // Two patterns may differ only in what they call a part, so the values are what must come back.
  assert.deepEqual(Object.values(names.parse(name)), Object.values(parts), pattern);
  try {
    assert.equal(names.format(names.parse(name)), name);
  } catch (error) {
    assert.match(error.message, /pass one of them/);
  }

  const parent = names.parent(name);
  assert.ok(parent === "" || name.startsWith(`${parent}/`), pattern);
  assert.match(name.slice(parent.length), /^\/?[\w-]+(\/my-[^/]+)*$/);
  assert.notEqual(names.parseParent(parent), undefined, pattern);

  for (const variable of variables.filter((variable) => !pattern.includes(`{${variable}=**}`))) {
    assert.throws(() => names.format({ ...parts, [variable]: "a/b" }, pattern), /cannot hold "\/"/);
  }
}

if (process.argv[1]?.endsWith("name-patterns.ts")) {
  const count = checkPatterns();
  assert.ok(count > 4000);
  console.log(`${count} patterns hold`);
}
