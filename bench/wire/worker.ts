// usage: worker.ts time|memory LIBRARY ROW... Measures one library, and prints its figures for each row as JSON.
import { measure } from "../measure.js";
import { libraries, type Subject } from "./libraries.js";
import { readInputs } from "./prepare.js";
import { rows } from "./rows.js";

/** The memory test joins copies of a row's first input into a message of this size. */
const LARGE_BYTES = 20e6;

/** Microseconds per message, and the size of the output as a share of the input's. */
function time(subject: Subject, encoded: Uint8Array[]): Record<string, number> {
  const total = (all: Uint8Array[]): number => all.reduce((sum, bytes) => sum + bytes.length, 0);
  const inputs = encoded.map((bytes) => subject.adopt?.(bytes) ?? bytes);
  const decode = measure((i) => subject.decode(inputs[i % inputs.length] as Uint8Array));
  const messages = inputs.map(subject.build);
  const encode = measure((i) => subject.encode(messages[i % messages.length]));
  return { decode, encode, size: total(messages.map(subject.encode)) / total(inputs) };
}

/** The process's peak resident megabytes after decoding a large message and encoding it. */
function memory(subject: Subject, [first = new Uint8Array(1)]: Uint8Array[]): Record<string, number> {
  const input = Buffer.concat(Array(Math.ceil(LARGE_BYTES / first.length)).fill(first));
  subject.encode(subject.decode(input));
  return { peak: process.resourceUsage().maxRSS / 1024 };
}

const [mode, library = "", ...names] = process.argv.slice(2);
const figures: Record<string, Record<string, number>> = {};
for (const row of rows.filter(({ name }) => names.includes(name))) {
  const subject = await libraries[library]?.(row);
  if (subject === undefined) throw new Error(`No library is called ${library}`);
  figures[row.name] = (mode === "time" ? time : memory)(subject, readInputs(row));
}
console.log(JSON.stringify(figures));
