// usage: npm run bench -- json [ROW...]
//
// Times the generated JSON codecs against stock protobuf-es, protobufjs and ts-proto, on the rows and with the
// method of the wire benchmark. "bare JSON" is JSON.parse and JSON.stringify of the same text with no schema at
// all. It is there for scale and is no peer. ts-proto does less than the others: it checks no types, ranges or
// duplicate keys, and does not know the JSON form of a Duration.
import { compare } from "../wire/compare.js";
import { prepare } from "../wire/prepare.js";
import { rows } from "../wire/rows.js";
import { textsOf } from "./inputs.js";
import { libraries } from "./libraries.js";

const wanted = process.argv.slice(2);
const chosen = rows.filter(({ name }) => wanted.length === 0 || wanted.includes(name));

prepare();
compare({
  suite: "json",
  modes: ["time"],
  passes: 2,
  libraries: Object.keys(libraries),
  references: ["bare JSON"],
  jobs: {
    read: "Read JSON",
    readIndented: "Read indented JSON with proto names in another order",
    readBytes: "Read JSON from UTF-8",
    write: "Write JSON",
    writeBytes: "Write JSON as UTF-8",
  },
  rows: await Promise.all(
    chosen.map(async (row) => {
      const { compact } = await textsOf(row);
      return { row: row.name, bytes: Buffer.byteLength(compact.join("")) / compact.length };
    }),
  ),
});
