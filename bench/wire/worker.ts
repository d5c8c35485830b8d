// usage: worker.ts time|memory LIBRARY ROW... Measures one library, and prints its figures for each row as JSON.
import { measure } from "../measure.js";
import { libraries, type Subject } from "./libraries.js";
import { readInputs } from "./prepare.js";
import { rows } from "./rows.js";

/** How many copies of a row's first input are joined to make the large message of the memory test. */
const COPIES = 50;

/** Microseconds per message, and the size of the output as a share of the input's. */
function time(subject: Subject, encoded: Uint8Array[]): Record<string, number> {
  const total = (all: Uint8Array[]): number => all.reduce((sum, bytes) => sum + bytes.length, 0);
  const inputs = encoded.map((bytes) => subject.adopt?.(bytes) ?? bytes);
  const decode = measure((i) => subject.decode(inputs[i % inputs.length] as Uint8Array));
  const messages = inputs.map(subject.build);
  const encode = measure((i) => subject.encode(messages[i % messages.length]));
  return { decode, encode, size: total(messages.map(subject.encode)) / total(inputs) };
}

/** The process's peak resident megabytes after decoding a large message, and after encoding it as well. */
function memory(subject: Subject, [first]: Uint8Array[]): Record<string, number> {
  const peak = (): number => process.resourceUsage().maxRSS / 1024;
  const input = Buffer.concat(Array(COPIES).fill(first));
  const message = subject.decode(input);
  const decode = peak();
  subject.encode(message);
  return { "input MB": input.length / 2 ** 20, "peak MB, decode": decode, "peak MB, then encode": peak() };
}

const [mode, library = "", ...names] = process.argv.slice(2);
const figures: Record<string, Record<string, number>> = {};
for (const row of rows.filter(({ name }) => names.includes(name))) {
  const subject = await libraries[library]?.(row);
  if (subject === undefined) throw new Error(`No library is called ${library}`);
  figures[row.name] = (mode === "time" ? time : memory)(subject, readInputs(row));
}
console.log(JSON.stringify(figures));
