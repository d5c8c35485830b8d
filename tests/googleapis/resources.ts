import { join } from "node:path";
import { defineResource } from "fieldwise";
import { isOpen, picker } from "../resource/instances.js";
import { LAWS } from "../resource/laws.js";
import { bufBuild, root } from "../support/compile.js";

const googleapis = join(root, "node_modules/google-proto-files");

/** The messages that Update methods take, in the given folders of googleapis or in all of it. */
export function updatableResources(...folders) {
  const chosen = folders.flatMap((folder) => ["--path", join(googleapis, folder)]);
  // The package's google/protobuf holds test files that do not compile; buf brings its own well-known types.
  const config = { version: "v2", modules: [{ path: ".", excludes: ["google/protobuf"] }] };
  const registry = bufBuild(googleapis, "--config", JSON.stringify(config), ...chosen);
  const requests = [...registry]
    .flatMap((desc) => (desc.kind === "service" ? desc.methods : []))
    .filter(({ name }) => name.startsWith("Update"))
    .map(({ input }) => input);
  const taken = requests.flatMap((request) => {
    const inner = request.fields.filter((field) => field.fieldKind === "message" && isOpen(field.message));
    return request.name.endsWith("Request") ? inner.map((field) => field.message) : request;
  });
  return [...new Set(taken)];
}

/** Tries every law on `runs` cases for each type. Gives the failures, and how many cases tested each law. */
export function sweep(schemas, runs) {
  const failures = [];
  const tested = Object.fromEntries(Object.keys(LAWS).map((name) => [name, 0]));
  for (const [index, schema] of schemas.entries()) {
    const resource = defineResource(schema);
    for (const [name, law] of Object.entries(LAWS)) {
      for (let seed = index * runs; seed < (index + 1) * runs; seed++) {
        try {
          if (law(picker(seed), schema, resource)) tested[name]++;
        } catch (error) {
          failures.push(`${schema.typeName}, seed ${seed}: ${name}\n${error.message}`);
          break;
        }
      }
    }
  }
  return { failures, tested };
}
