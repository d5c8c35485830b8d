import { runInThisContext } from "node:vm";
import type { DescMessage, Message } from "@bufbuild/protobuf";
import { emitStandalone } from "../../codegen/index.js";
import * as wire from "../../wire/runtime/index.js";

const codecs = new Map<DescMessage, wire.Codec>();

/** The codec that protoc-gen-fieldwise would generate for a message, so that binary input gets the same verdicts. */
export function codecFor(desc: DescMessage): wire.Codec {
  const codec: wire.Codec = codecs.get(desc) ?? runInThisContext(emitStandalone(desc))(wire, desc);
  codecs.set(desc, codec);
  return codec;
}

/** Reads binary with {@link codecFor}. */
export function decode(desc: DescMessage, bytes: Uint8Array): Message {
  return codecFor(desc).fromBinary(bytes);
}
