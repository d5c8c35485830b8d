// Times the compiler on 100 literal paths of GKE's Cluster, against the same calls with paths that it cannot check.
import { validateMask } from "fieldwise";
import { bufBuild, googleapisInput } from "../support/compile.js";
import { candidatePaths } from "./googleapis.js";
import { Project } from "./project.js";

const PATHS = 100;
const rounds = Number(process.argv[2] ?? 15);

const input = googleapisInput(["google/container/v1"]);
const Cluster = bufBuild(...input).getMessage("google.container.v1.Cluster");
const valid = candidatePaths(Cluster, 4).filter((path) => validateMask(Cluster, [path]).length === 0);
const paths = Array.from({ length: PATHS }, (_, index) => valid[Math.floor((index * valid.length) / PATHS)]);

const program = (suffix) => `
  import { defineResource } from "fieldwise";
  import { type Cluster, ClusterSchema } from "./gen/google/container/v1/cluster_service_pb.js";
  declare const cluster: Cluster;
  const clusters = defineResource(ClusterSchema);
  ${paths.map((path) => `clusters.applyUpdate(cluster, cluster, [${JSON.stringify(path)}]${suffix});`).join("\n")}`;

const project = new Project({ "checked.ts": program(""), "unchecked.ts": program(" as string[]") });
try {
  project.generate(input);
  const times = { checked: [], unchecked: [] };
  for (let round = 0; round < rounds; round++) {
    for (const [name, list] of Object.entries(times)) {
      const start = performance.now();
      const errors = project.check([`${name}.ts`]);
      if (errors.length > 0) throw new Error(errors[0]);
      list.push(performance.now() - start);
    }
  }
  const [checked, unchecked] = Object.values(times).map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
  console.log(
    `median ${checked.toFixed(0)} ms against ${unchecked.toFixed(0)} ms: ${(checked / unchecked).toFixed(3)}x`,
  );
} finally {
  project.remove();
}
