import type { DescFile, DescMessage } from "@bufbuild/protobuf";
import type { Output } from "./emitter.js";
import { indent } from "./source.js";

/**
 * How the module that is being written refers to things outside it. Each function returns source text.
 * `Name` is a name that the module's runtime exports.
 */
export interface Host<Name extends string = string> {
  /** Present when the module is TypeScript. */
  readonly types?: Types;
  runtime(name: Name): string;
  schema(message: DescMessage): string;
  /** The codec of a message that another module is certain to export. Other messages get functions here. */
  importedCodec(message: DescMessage): string | undefined;
}

/** How a TypeScript module refers to types. */
export interface Types {
  runtime(name: string): string;
  shape(message: DescMessage): string;
}

/** A kind of generated file that exports a codec for each message. */
export interface CodecFiles {
  /** The end of the file's name, as `codec` in `x_codec.ts`. */
  readonly kind: string;
  /** The module that the codecs call. */
  readonly runtime: string;
  readonly names: (file: DescFile) => ReadonlyMap<DescMessage, string>;
}

/** The host of a file that the plugin writes. */
export function fileHost({ file, target, imports, filesInRun }: Output, files: CodecFiles): Host {
  return {
    runtime: (name) => imports.named(name, files.runtime),
    schema: (message) => imports.generated(message, "Schema"),
    importedCodec(message) {
      if (message.file === file || !filesInRun.has(message.file)) return undefined;
      const name = files.names(message.file).get(message);
      return name && imports.named(name, `./${message.file.name}_${files.kind}.js`);
    },
    ...(target === "ts" && {
      types: {
        runtime: (name) => imports.named(name, files.runtime, true),
        shape: (message) => imports.generated(message, "Shape"),
      },
    }),
  };
}

/**
 * The source of a function that stands in for a generated file, for a message that is known only by its
 * descriptor. The function takes the runtime and that same descriptor. `emitBody` gives its statements.
 */
export function standaloneModule(root: DescMessage, emitBody: (host: Host) => string[]): string {
  // Each descriptor is reached through a field of one that was reached before it.
  const schemas = new Map([[root, "schema0"]]);
  const lookups: string[] = [];
  for (const [parent, parentName] of schemas) {
    for (const [index, { message }] of parent.fields.entries()) {
      if (message === undefined || schemas.has(message)) continue;
      const name = `schema${schemas.size}`;
      schemas.set(message, name);
      lookups.push(`const ${name} = ${parentName}.fields[${index}].message;`);
    }
  }
  const body = emitBody({
    runtime: (name) => `runtime.${name}`,
    schema: (message) => `${schemas.get(message)}`,
    importedCodec: () => undefined,
  });
  return ["(function (runtime, schema0) {", ...indent(['"use strict";', ...lookups, ...body]), "})"].join(
    "\n",
  );
}
