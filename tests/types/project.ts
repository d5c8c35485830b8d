// A user's project, for tests that ask the compiler. It imports the built package.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buf, root, scratchFolder } from "../support/compile.js";

const { bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** The compiler to ask. Set TSC to try another version. */
const tsc = resolve(root, process.env.TSC ?? "node_modules/.bin/tsc");

/** Declares `is<B>()(value)`, which compiles only if the value's type is `B`. */
export const IS = `
  type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
  declare function is<B>(): <A>(value: A, ...mismatch: Same<A, B> extends true ? [] : [never]) => void;`;

export class Project {
  constructor(files = {}) {
    this.folder = scratchFolder({ ...files, "package.json": '{ "type": "module" }' });
    mkdirSync(join(this.folder, "node_modules"));
    symlinkSync(root, join(this.folder, "node_modules/fieldwise"));
    for (const scope of ["@bufbuild", "@connectrpc"])
      symlinkSync(join(root, "node_modules", scope), join(this.folder, "node_modules", scope));
  }

  /** Runs protoc-gen-es into `out`, imports included. `types` is left out, or says what gets `_types` files. */
  generate(bufArguments, { out = "gen", target = "ts", types = undefined } = {}) {
    const plugin = (path, ...opt) => ({
      local: [process.execPath, join(root, path)],
      out,
      strategy: "all",
      opt: [`target=${target}`, "import_extension=js", ...opt],
    });
    const plugins = [{ ...plugin("node_modules/.bin/protoc-gen-es"), include_imports: true }];
    if (types)
      plugins.push({
        ...plugin(bin["protoc-gen-fieldwise"], "emit=types"),
        include_imports: types === "all",
      });
    const template = JSON.stringify({ version: "v2", plugins });
    execFileSync(buf, ["generate", ...bufArguments, "--template", template], { cwd: this.folder });
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** The compiler's errors for the files that match `include`, each of which starts with its file's name. */
  check(include, options = {}) {
    const compilerOptions = {
      module: "nodenext",
      target: "es2022",
      lib: ["es2022"],
      types: [],
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      ...options,
    };
    this.write("tsconfig.json", JSON.stringify({ compilerOptions, include }));
    const { stdout, stderr, status } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (status !== 0 && stdout === "") throw new Error(`the compiler did not finish: ${stderr}`);
    return stdout.split(/^(?=\S)/m).filter((error) => error !== "");
  }

  /** Compiles one line of code for each case, after `prelude`. Gives each one's errors, and all others as `elsewhere`. */
  checkCases(prelude, cases, include = [], options = {}) {
    const blocks = cases.map((code) => `{ ${code.replaceAll("\n", " ")} }`);
    this.write("cases.ts", [prelude.replaceAll("\n", " "), ...blocks].join("\n"));
    const errors = this.check(["cases.ts", ...include], options);
    const caseOf = (error) => cases[Number(/^cases\.ts\((\d+)/.exec(error)?.[1]) - 2];
    return {
      of: (code) => errors.filter((error) => caseOf(error) === code),
      elsewhere: errors.filter((error) => caseOf(error) === undefined),
    };
  }

  /** The line that an error is about, and the next one. */
  codeAt(error) {
    const [, name, line] = /^(.+?)\((\d+),/.exec(error) ?? [];
    const lines = name ? readFileSync(join(this.folder, name), "utf8").split("\n") : [];
    return lines.slice(line - 1, Number(line) + 1).join("\n");
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }
}
