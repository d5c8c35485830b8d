// Wall-clock time of whole runs of the built command line, start-up included, with output sent to a file.
// Commands take turns, and each figure is a median. `buf convert` is the native binary, without its npm
// launcher, and gets a prebuilt descriptor set. NODE_EXTRA_CA_CERTS slows every start of Node 20 by the same
// amount, which flatters the ratios, so the title says whether it is set.
// usage: npm run bench -- cli [small | large | plans]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, printTable } from "../measure.js";

type Command = readonly [string, ...string[]];

const TYPE = "google.cloud.hypercomputecluster.v1beta.Cluster";
const LIVE = "examples/cluster.json";
const arch = process.arch === "arm64" && process.platform === "linux" ? "aarch64" : process.arch;
const buf = createRequire(import.meta.url).resolve(
  `@bufbuild/buf-${process.platform}-${arch}/bin/buf${process.platform === "win32" ? ".exe" : ""}`,
);
const folder = mkdtempSync(join(tmpdir(), "fieldwise-bench-"));
const scratch = (name: string): string => join(folder, name);
const schema = scratch("schema.binpb");

function fieldwise(...args: string[]): Command {
  return [process.execPath, "dist/src/cli/main.cjs", ...args, "--type", TYPE];
}

function convert(file: string, to: string): Command {
  return fieldwise("convert", file, "-o", scratch(to));
}

function bufConvert(file: string, to: string): Command {
  return [buf, "convert", schema, "--type", TYPE, "--from", file, "--to", scratch(to)];
}

function milliseconds([program, ...args]: Command): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${args.join(" ")}: ${stderr}`);
  return performance.now() - start;
}

function medians(commands: readonly Command[], rounds: number): number[] {
  const times = Array.from({ length: rounds }, () => commands.map(milliseconds));
  return commands.map((_, index) => median(times.map((round) => round[index] ?? Number.NaN)));
}

function smallRuns(): void {
  milliseconds(convert(LIVE, "cluster.yaml"));
  const runs: Record<string, Command> = {
    "node -e 0": [process.execPath, "-e", "0"],
    "convert json to binpb": convert(LIVE, "out.binpb"),
    "convert yaml to json": convert(scratch("cluster.yaml"), "out.json"),
    "update, json": fieldwise("update", LIVE, LIVE),
    "plan, json and yaml": fieldwise("plan", LIVE, "examples/desired.yaml"),
    "convert json to binpb, --schema": [...convert(LIVE, "out.binpb"), "--schema", schema],
    "buf convert json to binpb": bufConvert(LIVE, "out.binpb"),
  };
  const times = medians(Object.values(runs), 21);
  printTable(
    `Small runs, with NODE_EXTRA_CA_CERTS ${process.env.NODE_EXTRA_CA_CERTS ? "set" : "unset"}`,
    Object.keys(runs).map((run, index) => {
      const ms = times[index] ?? Number.NaN;
      return { run, ms, "x node -e 0": ms / (times[0] ?? Number.NaN) };
    }),
  );
}

/** Clusters that grow by about the same number of bytes for each `count`. */
const SHAPES: Record<string, (count: number) => object> = {
  "one map": (count) => ({
    labels: Object.fromEntries(Array.from({ length: count * 20 }, (_, i) => [`key-${i}`, `value-${i}`])),
  }),
  "node sets": (count) => {
    const [nodeSet] = JSON.parse(readFileSync(LIVE, "utf8")).orchestrator.slurm.nodeSets;
    return nodeSets(count, (i) => ({ ...nodeSet, id: `set-${i}` }));
  },
};

function largeRuns(): void {
  const rows = Object.entries(SHAPES).flatMap(([shape, make]) => {
    writeFileSync(scratch("small-seed.json"), JSON.stringify(make(1500)));
    writeFileSync(scratch("large-seed.json"), JSON.stringify(make(15_000)));
    return ["json", "yaml", "txtpb", "binpb"].map((format) => {
      const [small, large] = [scratch(`small.${format}`), scratch(`large.${format}`)];
      for (const size of ["small", "large"])
        milliseconds(convert(scratch(`${size}-seed.json`), `${size}.${format}`));
      const out = format === "binpb" ? "out.json" : "out.binpb";
      const [tenth = 0, whole = 0] = medians([convert(small, out), convert(large, out)], 3);
      return {
        shape,
        convert: `${format} to ${out.slice("out.".length)}`,
        MB: statSync(large).size / 1e6,
        ms: whole,
        "ms at a tenth": tenth,
        growth: whole / tenth,
        "buf convert, ms": bufTime(large, out),
      };
    });
  });
  printTable("Large files", rows);
}

/** A live cluster, and a partial file to plan against it. */
const EDITS: Record<string, (count: number) => [live: object, desired: object]> = {
  "one label among many": (count) => [SHAPES["one map"]?.(count) ?? {}, { labels: { "key-1": "new" } }],
  "node sets by key, reversed": (count) => [
    SHAPES["node sets"]?.(count) ?? {},
    nodeSets(count, (i) => ({ id: `set-${count - 1 - i}` })),
  ],
  "node sets by content, reversed": (count) => [
    nodeSets(count, (i) => ({ id: `set-${i}`, computeId: `pool-${i}`, staticNodeCount: 2 })),
    nodeSets(count, (i) => ({ computeId: `pool-${count - 1 - i}` })),
  ],
};

function nodeSets(length: number, element: (index: number) => object): object {
  return { orchestrator: { slurm: { nodeSets: Array.from({ length }, (_, index) => element(index)) } } };
}

function planRuns(): void {
  const rows = Object.entries(EDITS).map(([edit, make]) => {
    const commands = [1500, 15_000].map((count) => {
      const files = [scratch(`live-${count}.json`), scratch(`desired-${count}.json`)] as const;
      const [live, desired] = make(count);
      writeFileSync(files[0], JSON.stringify(live));
      writeFileSync(files[1], JSON.stringify(desired));
      return fieldwise("plan", ...files);
    });
    const [tenth = 0, whole = 0] = medians(commands, 3);
    const MB = statSync(scratch("live-15000.json")).size / 1e6;
    return { edit, MB, ms: whole, "ms at a tenth": tenth, growth: whole / tenth };
  });
  printTable("Plans for large resources", rows);
}

/** One run, given up after a while. */
function bufTime(file: string, to: string): number | string {
  const [program, ...args] = bufConvert(file, to);
  const start = performance.now();
  const { status, signal } = spawnSync(program, args, { stdio: "ignore", timeout: 10_000 });
  if (signal) return "over 10000";
  return status === 0 ? performance.now() - start : "fails";
}

try {
  execFileSync(buf, ["build", "--exclude-source-info", "-o", schema]);
  const parts = { small: smallRuns, large: largeRuns, plans: planRuns };
  for (const [name, runs] of Object.entries(parts)) if ((process.argv[2] ?? name) === name) runs();
} finally {
  rmSync(folder, { recursive: true });
}
