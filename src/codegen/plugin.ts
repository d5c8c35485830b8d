import type { DescFile, DescMessage } from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import { createEcmaScriptPlugin, type Plugin, type Schema } from "@bufbuild/protoplugin";
import { emitCodec, emitFunctions } from "./emit.js";
import { Imports } from "./imports.js";
import { identifierOf, Scope, uniqueName } from "./scope.js";

const RUNTIME = "fieldwise/wire";
/** Options of protoc-gen-es that change only types. They are accepted so that both plugins can share one list. */
const TYPE_OPTIONS = ["json_types", "valid_types", "erasable_syntax"];
const EXTENSIONS = { ts: "ts", js: "js", dts: "d.ts" };

/** protoc-gen-fieldwise: writes `x_codec` beside each `x_pb` of protoc-gen-es. */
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

function parseOptions(options: { key: string }[]): object {
  const unknown = options.find(({ key }) => !TYPE_OPTIONS.includes(key));
  if (unknown !== undefined) throw new Error(`there is no option ${unknown.key}`);
  return {};
}

function generate(schema: Schema, target: keyof typeof EXTENSIONS): void {
  const codecNames = new Map(schema.files.flatMap(nameCodecs));
  for (const file of schema.files) {
    const out = schema.generateFile(`${file.name}_codec.${EXTENSIONS[target]}`);
    const imports = new Imports(out);
    const scope = new Scope({
      runtime: (name) => imports.named(name, RUNTIME),
      schema: (message) => imports.generated(message, "Schema"),
      // Only the files of this run are certain to get codecs.
      importedCodec(message) {
        const name = message.file === file ? undefined : codecNames.get(message);
        return name && imports.named(name, `./${message.file.name}_codec.js`);
      },
      ...(target === "ts" && {
        types: {
          runtime: (name) => imports.named(name, RUNTIME, true),
          shape: (message) => imports.generated(message, "Shape"),
        },
      }),
    });
    out.preamble(file);
    for (const [index, [message, name]] of nameCodecs(file).entries()) {
      const type = (): string =>
        `: ${imports.named("Codec", RUNTIME, true)}<typeof ${scope.host.schema(message)}>`;
      const annotation = target === "js" ? "" : type();
      const value = target === "dts" ? "" : ` = ${emitCodec(scope, message)}`;
      if (index > 0) out.print();
      out.print(`/** Encodes and decodes \`${message.typeName}\`. */`);
      out.print(
        out.export(target === "dts" ? "declare const" : "const", name),
        imports.resolve(`${annotation}${value};`),
      );
    }
    for (const line of emitFunctions(scope)) out.print(imports.resolve(line));
  }
}

function nameCodecs(file: DescFile): [DescMessage, string][] {
  const taken = new Set<string>();
  return [...nestedTypes(file)]
    .filter((type) => type.kind === "message")
    .map((message) => [message, uniqueName(`${identifierOf(message)}Codec`, taken)]);
}
