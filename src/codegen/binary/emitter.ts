import type { DescMessage, DescService } from "@bufbuild/protobuf";
import { type Constant, type Emitter, type Output, printConstants } from "../emitter.js";
import { type CodecFiles, fileHost } from "../host.js";
import { exportNames, Scope } from "../scope.js";
import { indent, keyOf } from "../source.js";
import { emitCodec, emitFunctions } from "./emit.js";
import type { BinaryScope } from "./scope.js";

const FILES: CodecFiles = { kind: "codec", runtime: "fieldwise/wire/runtime", names: exportNames("Codec") };

/** Writes `x_codec`: a binary codec for each message, and a table of codecs for each service. */
export const binaryEmitter: Emitter = {
  kind: FILES.kind,
  emit(output) {
    const { file, out, imports } = output;
    const scope = new Scope(fileHost(output, FILES));
    printConstants(output, [
      ...Array.from(FILES.names(file), ([message, name]) => codec(output, scope, message, name)),
      ...file.services.map((service) => serviceTable(output, scope, service)),
    ]);
    for (const line of emitFunctions(scope)) out.print(imports.resolve(line));
  },
};

function codec({ imports }: Output, scope: BinaryScope, message: DescMessage, name: string): Constant {
  return {
    name,
    doc: `Encodes and decodes \`${message.typeName}\`.`,
    type: () => `${imports.named("Codec", FILES.runtime, true)}<typeof ${scope.host.schema(message)}>`,
    value: () => emitCodec(scope, message),
  };
}

function serviceTable({ file, imports }: Output, scope: BinaryScope, service: DescService): Constant {
  const codecOf = (message: DescMessage): string =>
    FILES.names(file).get(message) ?? scope.host.importedCodec(message) ?? emitCodec(scope, message);
  const methods = (): string[] =>
    service.methods.map(
      (method) => `${keyOf(method)}: { input: ${codecOf(method.input)}, output: ${codecOf(method.output)} },`,
    );
  return {
    name: `${service.name}Codecs`,
    doc: `The codecs of each method of \`${service.typeName}\`.`,
    type: () => `${imports.named("ServiceCodecs", FILES.runtime, true)}<typeof ${imports.service(service)}>`,
    value: () =>
      [
        "{",
        ...indent([`service: ${imports.service(service)},`, "methods: {", ...indent(methods()), "},"]),
        "}",
      ].join("\n"),
  };
}
