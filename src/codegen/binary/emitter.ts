import type { DescFile, DescMessage } from "@bufbuild/protobuf";
import type { Emitter } from "../emitter.js";
import { exportNames, Scope } from "../scope.js";
import { emitCodec, emitFunctions } from "./emit.js";

const RUNTIME = "fieldwise/wire";
const codecNames: (file: DescFile) => ReadonlyMap<DescMessage, string> = exportNames("Codec");

/** Writes `x_codec`: a binary codec for each message. */
export const binaryEmitter: Emitter = {
  kind: "codec",
  emit({ file, target, out, imports, filesInRun }) {
    const scope = new Scope({
      runtime: (name) => imports.named(name, RUNTIME),
      schema: (message) => imports.generated(message, "Schema"),
      // Only the files of this run are certain to get codecs.
      importedCodec(message) {
        const name =
          message.file !== file && filesInRun.has(message.file)
            ? codecNames(message.file).get(message)
            : undefined;
        return name && imports.named(name, `./${message.file.name}_codec.js`);
      },
      ...(target === "ts" && {
        types: {
          runtime: (name) => imports.named(name, RUNTIME, true),
          shape: (message) => imports.generated(message, "Shape"),
        },
      }),
    });
    for (const [index, [message, name]] of [...codecNames(file)].entries()) {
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
  },
};
