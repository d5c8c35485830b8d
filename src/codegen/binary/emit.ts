import type { DescMessage } from "@bufbuild/protobuf";
import { CONTRACT_VERSION } from "../../wire/version.js";
import type { Scope } from "../scope.js";
import { emitEnumTest, emitRead } from "./read.js";
import { emitWrite } from "./write.js";

/** The expression that makes a message's codec. */
export function emitCodec(scope: Scope, message: DescMessage): string {
  const { host } = scope;
  const parts = [
    CONTRACT_VERSION,
    host.schema(message),
    scope.local("read", message),
    scope.local("write", message),
  ];
  return `/*@__PURE__*/ ${host.runtime("createCodec")}(${parts.join(", ")})`;
}

/** The functions that the codecs emitted so far refer to, and those that these refer to in turn. */
export function emitFunctions(scope: Scope): string[] {
  const declarations: string[][] = [];
  for (const type of scope.locals.keys()) {
    if (type.kind === "enum") declarations.push(emitEnumTest(scope, type));
    else declarations.push(emitRead(scope, type), emitWrite(scope, type));
  }
  return declarations.flatMap((lines) => ["", ...lines]);
}
