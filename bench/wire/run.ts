// usage: npm run bench -- wire [ROW...]
//
// Times the generated codecs against stock protobuf-es, protobufjs (static), ts-proto and pbf. A process takes one
// library through all the rows, and each row cycles through several different messages. The libraries take turns
// for several passes, and each figure is that of the best pass. The plugin runs once per directory, as buf does by default.
// Peers do less in places: protobufjs returns slices of a shared pool, all of them return views of the input for
// bytes, and pbf rounds 64-bit numbers and does not track presence (see the table of output sizes).
import { printTable } from "../measure.js";
import { compare, work } from "./compare.js";
import { libraries } from "./libraries.js";
import { prepare, readInputs } from "./prepare.js";
import { rows } from "./rows.js";

/** The rows whose message grows when copies of it are joined. */
const GROWING_ROWS = ["list", "descriptors", "trace", "packed", "otlp"];
const wanted = process.argv.slice(2);
const chosen = rows.filter(({ name }) => wanted.length === 0 || wanted.includes(name));

prepare();
const best = compare({
  suite: "wire",
  modes: ["usual", "other"],
  libraries: Object.keys(libraries),
  jobs: {
    decode: "Decode",
    decodeReordered: "Decode, fields in another order",
    encode: "Encode",
    encodePlain: "Encode from plain data",
  },
  rows: chosen.map((row) => {
    const inputs = readInputs(row);
    return { row: row.name, bytes: Buffer.concat(inputs).length / inputs.length };
  }),
});

printTable(
  "Size of the output, as a share of the input",
  chosen.map(({ name }) => ({ row: name, ...best(name, "size") })),
);

const peak = (library: string, row: string): number =>
  work("wire", "memory", library, row)[row]?.peak ?? Number.NaN;
printTable(
  "Peak resident megabytes, to decode and encode 20 MB of the row",
  chosen
    .filter(({ name }) => GROWING_ROWS.includes(name))
    .map(({ name }) => ({
      row: name,
      fieldwise: peak("fieldwise", name),
      "protobuf-es": peak("protobuf-es", name),
    })),
);
