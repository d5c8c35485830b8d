import { createEcmaScriptPlugin, type Plugin, type Schema } from "@bufbuild/protoplugin";
import { binaryEmitter } from "./binary/emitter.js";
import type { Emitter, Target } from "./emitter.js";
import { Imports } from "./imports.js";
import { jsonEmitter } from "./json/emitter.js";
import { typesEmitter } from "./types/emitter.js";

const EMITTERS: readonly Emitter[] = [binaryEmitter, jsonEmitter, typesEmitter];
/** Options of protoc-gen-es that change only types. They are accepted so that both plugins can share one list. */
const TYPE_OPTIONS = ["json_types", "valid_types", "erasable_syntax"];
const EXTENSIONS: Record<Target, string> = { ts: "ts", js: "js", dts: "d.ts" };

interface Options {
  readonly emitters: readonly Emitter[];
}

/** protoc-gen-fieldwise: writes one file for each emitter beside each `x_pb` of protoc-gen-es. */
export function createPlugin(version: string): Plugin {
  return createEcmaScriptPlugin({
    name: "protoc-gen-fieldwise",
    version,
    parseOptions,
    generateTs: generate,
    generateJs: generate,
    generateDts: generate,
  });
}

/** `emit=codec+json` chooses the kinds of file, in the way that `target=js+dts` chooses the languages. */
function parseOptions(options: { key: string; value: string }[]): Options {
  const unknown = options.find(({ key }) => key !== "emit" && !TYPE_OPTIONS.includes(key));
  if (unknown !== undefined) throw new Error(`there is no option ${unknown.key}`);
  const kinds = new Set(options.flatMap(({ key, value }) => (key === "emit" ? value.split("+") : [])));
  return { emitters: kinds.size === 0 ? EMITTERS : Array.from(kinds, emitterOf) };
}

function emitterOf(kind: string): Emitter {
  const emitter = EMITTERS.find((candidate) => candidate.kind === kind);
  if (emitter !== undefined) return emitter;
  throw new Error(`emit takes ${EMITTERS.map((each) => each.kind).join(", ")}, joined by +`);
}

function generate(schema: Schema<Options>, target: Target): void {
  const filesInRun = new Set(schema.files);
  for (const file of filesInRun) {
    for (const emitter of schema.options.emitters) {
      const out = schema.generateFile(`${file.name}_${emitter.kind}.${EXTENSIONS[target]}`);
      out.preamble(file);
      emitter.emit({ file, target, out, imports: new Imports(out), filesInRun });
    }
  }
}
