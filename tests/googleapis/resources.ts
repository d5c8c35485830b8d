import { defineResource } from "fieldwise";
import { isOpen, picker } from "../resource/instances.js";
import { LAWS, tryLaw } from "../resource/laws.js";
import { bufBuild, googleapisInput } from "../support/compile.js";

/** The messages that Update methods take, in the given folders of googleapis or in all of it. */
export function updatableResources(...folders) {
  const requests = [...bufBuild(...googleapisInput(folders))]
    .flatMap((desc) => (desc.kind === "service" ? desc.methods : []))
    .filter(({ name }) => name.startsWith("Update"))
    .map(({ input }) => input);
  const taken = requests.flatMap((request) => {
    const inner = request.fields.filter((field) => field.fieldKind === "message" && isOpen(field.message));
    return request.name.endsWith("Request") ? inner.map((field) => field.message) : request;
  });
  return [...new Set(taken)];
}

/** Tries every law `runs` times on each type that it applies to. Gives the failures, and the counts for each law. */
export function sweep(schemas, runs) {
  const failures = [];
  const counts = LAWS.map(({ name }) => ({ name, runs: 0, informative: 0 }));
  for (const [index, schema] of schemas.entries()) {
    const resource = defineResource(schema);
    for (const [i, law] of LAWS.entries()) {
      if (law.applies?.(schema) === false) continue;
      for (let seed = index * runs; seed < (index + 1) * runs; seed++) {
        counts[i].runs++;
        try {
          if (tryLaw(law, picker(seed), resource)) counts[i].informative++;
        } catch (error) {
          failures.push(`${schema.typeName}, seed ${seed}: ${law.name}\n${error.message}`);
          break;
        }
      }
    }
  }
  const untested = counts.filter(({ runs, informative }) => informative <= 0.7 * runs);
  failures.push(...untested.map(({ name }) => `too few informative cases: ${name}`));
  return { failures, counts };
}
