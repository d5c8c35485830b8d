import type { DescMessage } from "@bufbuild/protobuf";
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
