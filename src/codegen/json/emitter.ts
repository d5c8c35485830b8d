import type { DescMessage } from "@bufbuild/protobuf";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import { CONTRACT_VERSION } from "../../wire/runtime/index.js";
import { type CodecFormat, codecEmitter, standaloneCodec } from "../codec-emitter.js";
import type { Emitter } from "../emitter.js";
import { exportNames } from "../scope.js";
import { emitRead } from "./read.js";
import { functionFor, type JsonScope } from "./scope.js";
import { emitWrite } from "./write.js";

const FORMAT: CodecFormat = {
  kind: "json",
  runtime: "fieldwise/json/runtime",
  type: "JsonCodec",
  names: exportNames("Json"),
  doc: (message) => `Reads and writes \`${message.typeName}\` as JSON.`,
  emitCodec,
  emitFunctions,
};

/** Writes `x_json`: a ProtoJSON codec for each message. */
export const jsonEmitter: Emitter = codecEmitter(FORMAT);

/** The source of a function that takes the exports of `fieldwise/json/runtime` and `root`, and returns its codec. */
export function emitStandaloneJson(root: DescMessage): string {
  return standaloneCodec(FORMAT, root);
}

function emitCodec(scope: JsonScope, message: DescMessage): string {
  const { host } = scope;
  const parts = [
    CONTRACT_VERSION,
    host.schema(message),
    functionFor(scope, "read", message),
    functionFor(scope, "write", message),
  ];
  return `/*@__PURE__*/ ${host.runtime("createJsonCodec")}(${parts.join(", ")})`;
}

/** The functions that the codecs emitted so far refer to, and those that these refer to in turn. */
function emitFunctions(scope: JsonScope): string[] {
  const declarations: string[][] = [];
  for (const type of scope.locals.keys()) {
    if (type.kind === "message") declarations.push(...declarationsOf(scope, type));
  }
  return declarations.flatMap((lines) => ["", ...lines]);
}

function declarationsOf(scope: JsonScope, message: DescMessage): string[][] {
  const { host } = scope;
  const codec = host.importedCodec(message);
  if (codec !== undefined) {
    const borrow = (verb: string, from: "readerOf" | "writerOf"): string =>
      `const ${scope.local(verb, message)} = /*@__PURE__*/ ${host.runtime(from)}(${codec});`;
    return [[borrow("read", "readerOf"), borrow("write", "writerOf")]];
  }
  const functions = [emitRead(scope, message), emitWrite(scope, message)];
  if (isWrapperDesc(message)) return functions;
  const type = scope.annotation((types) => `${types.runtime("Keys")} | undefined`);
  return [[`let ${scope.local("keys", message)}${type};`], ...functions];
}
