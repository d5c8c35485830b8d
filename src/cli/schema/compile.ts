// From .proto sources to a descriptor set, by way of buf.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { FieldwiseError, printable } from "../../core/index.js";

const require = createRequire(import.meta.url);
/** Comments and strings are matched too, so that an import inside one is passed over. */
const IMPORT =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bimport\s*(?:public|weak|option)?\s*["']([^"'\n]+)["']|"(?:[^"\\\n]|\\.)*"/g;

/** Compiles a `.proto` file, a folder of them or a buf module. */
export function compileProtos(path: string): Uint8Array {
  if (path.endsWith(".yaml")) return compileProtos(dirname(path));
  const isModule = ["buf.yaml", "buf.work.yaml"].some((name) => existsSync(join(path, name)));
  const sources = isModule ? undefined : gatherSources(resolve(path));
  if (sources === undefined) return bufBuild(resolve(path), new Map());
  const folder = mkdtempSync(join(tmpdir(), "fieldwise-"));
  try {
    for (const [name, source] of sources) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), readFileSync(source));
    }
    return bufBuild(folder, sources);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The files at `path` and all that they import, by import name. An import is looked for in each folder from there
 * upward, then in this package's own. Undefined if one is in neither: a buf workspace may still know it.
 */
function gatherSources(path: string): Map<string, string> | undefined {
  const isFolder = statSync(path).isDirectory();
  const home = isFolder ? path : dirname(path);
  const roots = [...ancestors(home), join(dirname(require.resolve("fieldwise/package.json")), "proto")];
  const imported = new Map<string, string>();
  const entries = isFolder ? protosIn(path) : [path];
  const pending = new Set(entries);
  for (const source of pending) {
    for (const [, name] of readFileSync(source, "utf8").matchAll(IMPORT)) {
      if (name === undefined || imported.has(name)) continue;
      const found = roots.map((root) => join(root, name)).find((file) => file !== source && existsSync(file));
      if (found === undefined && name.startsWith("google/protobuf/")) continue;
      if (found === undefined || name.split(/[/\\]/).includes("..")) return undefined;
      imported.set(name, found);
      pending.add(found);
    }
  }
  const named = new Set(imported.values());
  for (const entry of entries.filter((file) => !named.has(file))) {
    const name = relative(home, entry);
    imported.set(imported.has(name) ? join(basename(home), name) : name, entry);
  }
  return imported;
}

function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}

function protosIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return entry.name.endsWith(".proto") ? [path] : [];
    return entry.name === "node_modules" || entry.name.startsWith(".") ? [] : protosIn(path);
  });
}

/** Runs in the input's own folder, so that buf cannot take its path for a URL or an option. */
function bufBuild(input: string, sources: ReadonlyMap<string, string>): Uint8Array {
  const [cwd, target] = statSync(input).isDirectory()
    ? [input, "."]
    : [dirname(input), `./${basename(input)}`];
  const [command, ...args] = bufCommand();
  const run = spawnSync(command, [...args, "build", target, "--exclude-source-info", "-o", "-"], {
    cwd,
    maxBuffer: Infinity,
  });
  if (run.error) {
    throw new FieldwiseError(
      "NOT_FOUND",
      "compiling .proto files needs buf: run `npm install --save-dev @bufbuild/buf`, or pass a descriptor set",
    );
  }
  if (run.status === 0) return run.stdout;
  const original = (name: string): string => relative("", sources.get(name) ?? resolve(cwd, name));
  const lines = run.stderr.toString().trim().split("\n").slice(0, 20);
  const report = lines.map((line) => `\n  ${printable(line.replace(/^[^:]+\.proto(?=:\d)/, original))}`);
  throw new FieldwiseError("MALFORMED_TEXT", `buf cannot compile it:${report.join("")}`);
}

/** The npm package, beside this one or in the current project, or else whatever is on the PATH. */
function bufCommand(): [string, ...string[]] {
  try {
    return [
      process.execPath,
      require.resolve("@bufbuild/buf/bin/buf", {
        paths: [dirname(require.resolve("fieldwise/package.json")), "."],
      }),
    ];
  } catch {
    return ["buf"];
  }
}
