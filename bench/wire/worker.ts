// usage: worker.ts MODE LIBRARY ROW... Measures one library, and prints its figures for each row as JSON.
import { time } from "./compare.js";
import { libraries, type Subject } from "./libraries.js";
import { readInputs } from "./prepare.js";
import { type Row, rows } from "./rows.js";

type Figures = Record<string, number>;

/** The memory test joins copies of a row's first input into a message of this size. */
const LARGE_BYTES = 20e6;

const adopted = (subject: Subject, inputs: Uint8Array[]): Uint8Array[] =>
  inputs.map((bytes) => subject.adopt?.(bytes) ?? bytes);

const modes: Record<string, (subject: Subject, row: Row) => Figures> = {
  /** Fields in the usual order, and the library's usual messages. `size` is the output's share of the input. */
  usual(subject, row) {
    const inputs = adopted(subject, readInputs(row));
    const decode = time(inputs, subject.decode);
    const messages = inputs.map(subject.build);
    const size = Buffer.concat(messages.map(subject.encode)).length / Buffer.concat(inputs).length;
    return { decode, encode: time(messages, subject.encode), size };
  },
  /** Fields in another order, and plain data. */
  other(subject, row) {
    const decodeReordered = time(adopted(subject, readInputs(row, "falling")), subject.decode);
    const data = adopted(subject, readInputs(row)).map(subject.plain ?? subject.build);
    return { decodeReordered, encodePlain: time(data, subject.encodePlain ?? subject.encode) };
  },
  /** The process's peak resident megabytes after decoding a large message and encoding it. */
  memory(subject, row) {
    const [first = new Uint8Array(1)] = readInputs(row);
    const input = Buffer.concat(Array(Math.ceil(LARGE_BYTES / first.length)).fill(first));
    subject.encode(subject.decode(input));
    return { peak: process.resourceUsage().maxRSS / 1024 };
  },
};

const [mode = "", library = "", ...names] = process.argv.slice(2);
const [run, load] = [modes[mode], libraries[library]];
if (run === undefined || load === undefined) throw new Error(`There is no mode ${mode} for ${library}`);
const figures: Record<string, Figures> = {};
for (const row of rows.filter(({ name }) => names.includes(name)))
  figures[row.name] = run(await load(row), row);
console.log(JSON.stringify(figures));
