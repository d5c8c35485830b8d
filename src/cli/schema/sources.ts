// Finds .proto files and their imports where no buf.yaml says where they are.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

/** Comments and strings are matched too, so that an import inside one is passed over. */
const IMPORT =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bimport\s*(?:public|weak|option)?\s*["']([^"'\n]+)["']|"(?:[^"\\\n]|\\.)*"/g;

/** What to compile. */
export interface Sources {
  /** Each file's path, by the name that it is imported under. */
  readonly files: ReadonlyMap<string, string>;
  /** The imports that were found only in the fallback folder. */
  readonly fromFallback: readonly string[];
  /** The imports that were found nowhere, each with a file that has it. */
  readonly missing: ReadonlyMap<string, string>;
}

/** The file or folder at `path`, and all that it imports: from each folder upward, or else from `fallback`. */
export function gatherSources(path: string, fallback: string): Sources {
  const isFolder = statSync(path).isDirectory();
  const home = isFolder ? path : dirname(path);
  const files = new Map<string, string>();
  const missing = new Map<string, string>();
  const fromFallback: string[] = [];
  const entries = isFolder ? protosIn(path) : [path];
  const pending = new Set(entries);
  for (const source of pending) {
    for (const [, name] of readFileSync(source, "utf8").matchAll(IMPORT)) {
      if (name === undefined || files.has(name)) continue;
      const own = findUpward(home, name, source);
      // buf has the well-known types built in.
      if (own === undefined && name.startsWith("google/protobuf/")) continue;
      const found = own ?? join(fallback, name);
      if (!existsSync(found) || name.split(/[/\\]/).includes("..")) {
        missing.set(name, source);
        continue;
      }
      if (own === undefined) fromFallback.push(name);
      files.set(name, found);
      pending.add(found);
    }
  }
  const imported = new Set(files.values());
  for (const entry of entries.filter((file) => !imported.has(file))) {
    const name = relative(home, entry);
    files.set(files.has(name) ? join(basename(home), name) : name, entry);
  }
  return { files, fromFallback, missing };
}

/** The nearest file of this name in a folder or above it, other than `except`. */
export function findUpward(folder: string, name: string, except?: string): string | undefined {
  const path = resolve(folder, name);
  if (path !== except && existsSync(path)) return path;
  const parent = resolve(folder, "..");
  return parent === resolve(folder) ? undefined : findUpward(parent, name, except);
}

function protosIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return entry.name.endsWith(".proto") ? [path] : [];
    return entry.name === "node_modules" || entry.name.startsWith(".") ? [] : protosIn(path);
  });
}
