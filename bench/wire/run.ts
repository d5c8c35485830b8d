// usage: npm run bench -- wire [ROW...]
//
// Times the generated codecs against stock protobuf-es, protobufjs (static), ts-proto and pbf. Each library runs in
// a process of its own, through all the rows, and each row cycles through several different messages. What is
// encoded was built the library's usual way: for fieldwise, with `create`. The plugin runs once per directory,
// which is buf's default. The libraries take turns for several passes, and each figure is that of the best pass.
// Peers do less in places: protobufjs returns slices of a shared pool, all of them return views of the input for
// bytes, and pbf rounds 64-bit numbers and does not track presence (see the table of output sizes).
// The timings also go to .cache/bench/wire-node<major>.json.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { printTable } from "../measure.js";
import { libraries } from "./libraries.js";
import { bench, root } from "./paths.js";
import { prepare, readInputs } from "./prepare.js";
import { rows } from "./rows.js";

/** Each row's figures, by name. */
type Figures = Record<string, Record<string, number>>;

const PASSES = 3;
const JOBS = {
  decode: "Decode",
  decodeReordered: "Decode, fields in another order",
  encode: "Encode",
  encodePlain: "Encode from plain data",
};
/** The rows whose message grows when copies of it are joined. */
const GROWING_ROWS = ["list", "descriptors", "trace", "packed", "otlp"];
const wanted = process.argv.slice(2);
const chosen = rows.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
const names = Object.keys(libraries);

function work(mode: string, library: string, ...rowNames: string[]): Figures {
  const args = [...process.execArgv, join(bench, "wire/worker.ts"), mode, library, ...rowNames];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

prepare();
const runs = Array.from({ length: PASSES }, () => ["usual", "other"])
  .flat()
  .flatMap((mode) =>
    names.map((library) => ({ library, figures: work(mode, library, ...chosen.map((row) => row.name)) })),
  );

/** Each library's best figure. */
function best(row: string, figure: string): Record<string, number> {
  const of = (name: string): number[] =>
    runs.filter(({ library }) => library === name).flatMap(({ figures }) => figures[row]?.[figure] ?? []);
  return Object.fromEntries(names.map((name) => [name, Math.min(...of(name))]));
}

const jobs = Object.entries(JOBS).map(([job, title]) => {
  const results = chosen.map((row) => {
    const inputs = readInputs(row);
    const microseconds = best(row.name, job);
    const { fieldwise = Number.NaN, ...peers } = microseconds;
    const ratio = Math.min(...Object.values(peers)) / fieldwise;
    return { row: row.name, bytes: Buffer.concat(inputs).length / inputs.length, microseconds, ratio };
  });
  const geometricMean = results.reduce((product, { ratio }) => product * ratio, 1) ** (1 / results.length);
  return { job, title, geometricMean, rows: results };
});

for (const { title, geometricMean, rows: results } of jobs) {
  printTable(
    `${title}, microseconds per message`,
    results.map(({ row, bytes, microseconds, ratio }) => ({
      row,
      bytes,
      ...microseconds,
      "times the fastest peer": ratio,
    })),
  );
  console.log(`\nGeometric mean: ${geometricMean.toFixed(2)} times each row's fastest peer`);
}
const folder = join(root, ".cache/bench");
mkdirSync(folder, { recursive: true });
writeFileSync(
  join(folder, `wire-node${Number.parseInt(process.versions.node, 10)}.json`),
  JSON.stringify({ node: process.versions.node, jobs }, undefined, 2),
);

printTable(
  "Size of the output, as a share of the input",
  chosen.map(({ name }) => ({ row: name, ...best(name, "size") })),
);
printTable(
  "Peak resident megabytes, to decode and encode 20 MB of the row",
  chosen
    .filter(({ name }) => GROWING_ROWS.includes(name))
    .map(({ name }) => ({
      row: name,
      ...Object.fromEntries(
        ["fieldwise", "protobuf-es"].map((library) => [
          library,
          work("memory", library, name)[name]?.peak ?? Number.NaN,
        ]),
      ),
    })),
);
