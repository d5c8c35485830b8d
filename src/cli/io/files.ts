import {
  chmodSync,
  createReadStream,
  lstatSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { FieldwiseError } from "../../core/index.js";
import { MAX_FILE_SIZE, MIB } from "../../text/index.js";

/** Reads a file, or standard input for `-`, and stops at the size limit. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: MIB })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_SIZE) {
      throw new FieldwiseError("LIMIT_EXCEEDED", `the file is past the limit of ${MAX_FILE_SIZE / MIB} MiB`);
    }
  }
  return Buffer.concat(chunks);
}

/** Replaces a file in one step, so that a failure leaves the old one whole. Its mode and symbolic links stay. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old ? !old.isFile() : lstatSync(path, { throwIfNoEntry: false })) {
    // A pipe, a device such as /dev/stdout, or a link to a file that is yet to be made: nothing there can be lost.
    writeFileSync(path, content);
    return;
  }
  const target = old ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { flag: "wx", flush: true, mode: old?.mode ?? 0o666 });
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
