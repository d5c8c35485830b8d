// Reading and writing whole files and the standard streams.
import {
  chmodSync,
  createReadStream,
  fstatSync,
  lstatSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import { FieldwiseError } from "../core/index.js";
import { MIB } from "../text/index.js";
import { FileError } from "./errors.js";

const MAX_FILE_SIZE = 32 * MIB;
const STDOUT = 1;
const STDERR = 2;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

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

/** UTF-8 as text, with no byte order mark and every line end as `\n`. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** Writes all of `content` to standard output, or fails the run. */
export function print(content: string | Uint8Array): void {
  try {
    // Node's stream writes to a file once, and does not notice when a full disk takes only part.
    const stats = fstatSync(STDOUT);
    if (stats.isFIFO() || stats.isSocket() || isatty(STDOUT)) process.stdout.write(content);
    else writeFileSync(STDOUT, content);
  } catch (error) {
    throw new FileError(error, { file: "<stdout>" });
  }
}

/** The descriptor that the shell has opened on a path such as `/dev/stdout`. To replace its file would undo a `>>`. */
export function descriptorAt(path: string): number | undefined {
  if (path === "-") return STDOUT;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  const named = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  const isSame = ({ dev, ino }: Stats): boolean => ino !== 0 && ino === stats.ino && dev === stats.dev;
  return named ? Number(named) : [STDOUT, STDERR].find((descriptor) => isSame(fstatSync(descriptor)));
}

/** Writes to a descriptor that is already open. */
export function writeTo(descriptor: number, content: string | Uint8Array): void {
  if (descriptor === STDOUT) print(content);
  else if (descriptor === STDERR && !fstatSync(STDERR).isFile()) process.stderr.write(content);
  else writeFileSync(descriptor, content);
}

/** Replaces a file in one step, so that a failure leaves the old one whole. Its mode and symbolic links stay. */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old ? !old.isFile() : lstatSync(path, { throwIfNoEntry: false })) {
    // A pipe, a device, or a link to a file that is yet to be made: nothing there can be lost.
    writeFileSync(path, content);
    return;
  }
  const target = old ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  await uninterrupted(() => {
    try {
      writeFileSync(draft, content, { flag: "wx", flush: true, mode: old?.mode ?? 0o666 });
      if (old) chmodSync(draft, old.mode);
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

/** Holds back Ctrl-C and the like until `work` has removed its temporary files, and then ends the process by it. */
export async function uninterrupted<T>(work: () => T): Promise<T> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    return work();
  } finally {
    // Node hands over signals when it polls for I/O, which it is sure to do between two immediates.
    await setImmediate();
    await setImmediate();
    for (const signal of SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
