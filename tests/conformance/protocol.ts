// The conformance runner's framing: each request and response follows its length, on the standard streams.
import { readSync, writeSync } from "node:fs";

/** Answers requests until the runner has no more. `answer` takes and gives bytes. */
export function serve(answer) {
  for (let header = receive(4); header !== undefined; header = receive(4)) {
    const response = answer(receive(header.readUInt32LE()));
    header.writeUInt32LE(response.length);
    writeSync(1, Buffer.concat([header, response]));
  }
}

/** The next `length` bytes of standard input, or nothing once it has ended. */
function receive(length) {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length; ) {
    const count = readSync(0, bytes, filled, length - filled, null);
    if (count === 0) return undefined;
    filled += count;
  }
  return bytes;
}
