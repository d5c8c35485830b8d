// usage: npm run bench -- wire [ROW...]
//
// Times the generated codecs against stock protobuf-es, protobufjs (static), ts-proto and pbf. Each library runs in
// a process of its own, through all the rows, and each row cycles through several different messages. What is
// encoded was built the library's usual way: for fieldwise, with `create`. The plugin runs once per directory,
// which is buf's default. The libraries take turns for several passes, and each figure is that of the best pass.
// Peers do less in places: protobufjs returns slices of a shared pool, all of them return views of the input for
// bytes, and pbf rounds 64-bit numbers and does not track presence (see the table of output sizes).
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { printTable } from "../measure.js";
import { libraries } from "./libraries.js";
import { bench } from "./paths.js";
import { prepare, readInputs } from "./prepare.js";
import { rows } from "./rows.js";

type Figures = Record<string, Record<string, number>>;

const PASSES = 5;
/** The rows whose message grows when copies of it are joined. */
const GROWING_ROWS = ["list", "descriptors", "trace", "packed"];
const wanted = process.argv.slice(2);
const chosen = rows.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
const names = Object.keys(libraries);

function work(mode: "time" | "memory", library: string, ...rowNames: string[]): Figures {
  const args = [...process.execArgv, join(bench, "wire/worker.ts"), mode, library, ...rowNames];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

prepare();
const passes = Array.from({ length: PASSES }, () =>
  names.map((name) => work("time", name, ...chosen.map((row) => row.name))),
);

/** Each library's best figure. */
function best(row: string, figure: string): Record<string, number> {
  const of = (index: number): number =>
    Math.min(...passes.map((pass) => pass[index]?.[row]?.[figure] ?? Number.NaN));
  return Object.fromEntries(names.map((name, index) => [name, of(index)]));
}

for (const action of ["decode", "encode"]) {
  const table = chosen.map((row) => {
    const inputs = readInputs(row);
    const { fieldwise = Number.NaN, ...peers } = best(row.name, action);
    const bytes = Buffer.concat(inputs).length / inputs.length;
    return {
      row: row.name,
      bytes,
      fieldwise,
      ...peers,
      "times the fastest peer": Math.min(...Object.values(peers)) / fieldwise,
    };
  });
  printTable(`Wire ${action}, microseconds per message`, table);
  const product = table.reduce((result, line) => result * line["times the fastest peer"], 1);
  console.log(
    `\nGeometric mean: ${(product ** (1 / table.length)).toFixed(2)} times each row's fastest peer`,
  );
}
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
        names.map((library) => [library, work("memory", library, name)[name]?.peak ?? Number.NaN]),
      ),
    })),
);
