// usage: worker.ts MODE LIBRARY ROW... Measures one library, and prints its figures for each row as JSON.
import { type Figures, time } from "../wire/compare.js";
import { readInputs } from "../wire/prepare.js";
import { rows } from "../wire/rows.js";
import { textsOf } from "./inputs.js";
import { libraries } from "./libraries.js";

const [, library = "", ...names] = process.argv.slice(2);
/** The quickest way to UTF-8 that has its buffer to itself, as ours has. Node cuts short ones from a shared pool. */
function ownBytes(text: string): Uint8Array {
  const bytes = Buffer.from(text);
  return bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

const figures: Figures = {};
for (const row of rows.filter(({ name }) => names.includes(name))) {
  const subject = await libraries[library]?.(row);
  if (subject === undefined) throw new Error(`No library is called ${library}`);
  const {
    read,
    write,
    readBytes = (bytes: Buffer) => read(bytes.toString()),
    writeBytes = (message: unknown) => ownBytes(write(message)),
  } = subject;
  const { compact, indented } = await textsOf(row);
  const messages = readInputs(row).map((bytes, index) => subject.build(bytes, compact[index] ?? ""));
  figures[row.name] = {
    read: time(compact, read),
    readIndented: time(indented, read),
    readBytes: time(
      compact.map((text) => Buffer.from(text)),
      readBytes,
    ),
    // JSON.stringify returns a long text in pieces, which the engine joins when it is first used.
    write: time(messages, (message) => write(message).charCodeAt(0)),
    writeBytes: time(messages, writeBytes),
  };
}
console.log(JSON.stringify(figures));
