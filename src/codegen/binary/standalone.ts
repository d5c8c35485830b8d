import type { DescMessage } from "@bufbuild/protobuf";
import { indent, Scope } from "../scope.js";
import { emitCodec, emitFunctions } from "./emit.js";

/**
 * The source of the codec for a message that is known only by its descriptor: what protoc-gen-fieldwise writes,
 * for `root` and every message that it can hold. It is an expression, a function that takes the wire runtime
 * and that same descriptor, and returns the codec.
 */
export function emitStandalone(root: DescMessage): string {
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
  const scope = new Scope({
    runtime: (name) => `wire.${name}`,
    schema: (message) => `${schemas.get(message)}`,
    importedCodec: () => undefined,
  });
  const codec = emitCodec(scope, root);
  const body = ['"use strict";', ...lookups, ...emitFunctions(scope), `return ${codec};`];
  return ["(function (wire, schema0) {", ...indent(body), "})"].join("\n");
}
