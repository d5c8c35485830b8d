// What a program pays once. Each step of a program is timed from inside a new process, in order, and a figure is the
// median of 11 processes. @bufbuild/protobuf and its well-known types are loaded first, since every user has them.
// Generation is the wall-clock time of one run of `buf generate` with one plugin, from a prebuilt image.
// usage: npm run bench -- startup
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { googleapisInput } from "../../tests/support/compile.js";
import { median, printTable } from "../measure.js";
import { bin, googleapis, root } from "../wire/paths.js";

/** Statements of one module, by the name of their row. */
type Program = Record<string, string>;
type Row = { step: string; ms: number };

const folder = join(root, ".cache/bench-startup");
const PLUGINS = {
  "protoc-gen-es": { local: [bin("protoc-gen-es")], include_imports: true },
  "protoc-gen-fieldwise": { local: [process.execPath, join(root, "dist/src/codegen/main.cjs")] },
};

const load = (name: string, from: string): string => `const ${name} = await import("${from}");`;

/** From loading a resource's code to its first round trip and update. */
function firstUse(label: string, imports: string): Program {
  return {
    [`${label}: import schema and codec`]: imports,
    [`${label}: first encode and decode`]: `const { schema, toBinary, fromBinary } = api.ClusterCodec;
      const stored = fromBinary(toBinary(pb.create(schema, { name: "a", description: "old" })));`,
    [`${label}: defineResource`]: "const resource = fieldwise.defineResource(schema);",
    [`${label}: first applyUpdate`]: `const patch = pb.create(schema, { description: "new" });
      if (!resource.applyUpdate(stored, patch, ["*"]).ok) throw new Error("refused");`,
  };
}

function timeSteps(setUp: string, program: Program): Row[] {
  const steps = Object.values(program).map((code) => `${code} marks.push(performance.now());`);
  const source = `${setUp} const marks = [performance.now()]; ${steps.join("\n")} console.log(marks.join());`;
  const runs = Array.from({ length: 11 }, () =>
    execFileSync(process.execPath, ["--input-type=module", "-e", source], { cwd: folder, encoding: "utf8" })
      .split(",")
      .map(Number),
  );
  return Object.keys(program).map((step, i) => ({
    step,
    ms: median(runs.map((marks) => Number(marks[i + 1]) - Number(marks[i]))),
  }));
}

function generate(api: string, plugin: keyof typeof PLUGINS): Row {
  const image = join(folder, "image.binpb");
  execFileSync(bin("buf"), ["build", ...googleapisInput([api]), "-o", image], { cwd: googleapis });
  const plugins = [{ ...PLUGINS[plugin], out: folder, opt: ["target=js+dts", "import_extension=js"] }];
  const start = performance.now();
  execFileSync(bin("buf"), ["generate", image, "--template", JSON.stringify({ version: "v2", plugins })]);
  return { step: `generate ${api} with ${plugin}`, ms: performance.now() - start };
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const generation = [
  generate("google/container/v1beta1", "protoc-gen-es"),
  generate("google/container/v1beta1", "protoc-gen-fieldwise"),
  // protoc-gen-es takes over a minute on this one, and no step below needs its output.
  generate("google/cloud/compute/v1", "protoc-gen-fieldwise"),
];

const runtime = load("pb", "@bufbuild/protobuf") + load("wkt", "@bufbuild/protobuf/wkt");
const library = runtime + load("fieldwise", "fieldwise");
const entries = ["", "/wire", "/connect", "/tensorflow", "/oci"].map((entry) => `fieldwise${entry}`);
printTable("First calls, and generating code", [
  ...timeSteps("", { "import @bufbuild/protobuf and /wkt": runtime }),
  ...entries.flatMap((entry) => timeSteps(runtime, { [`import ${entry}`]: load("entry", entry) })),
  ...timeSteps(library, firstUse("Hypercompute", load("api", "fieldwise/hypercompute"))),
  ...timeSteps(library, firstUse("GKE", load("api", "./google/container/v1beta1/cluster_service_codec.js"))),
  ...generation,
]);
