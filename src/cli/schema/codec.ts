import type { DescMessage } from "@bufbuild/protobuf";
import type { Codec } from "../../wire/index.js";

const codecs = new Map<DescMessage, Codec>();

/** The codec that protoc-gen-fieldwise would generate for a message, so that binary input gets the same verdicts. */
export async function codecFor(desc: DescMessage): Promise<Codec> {
  const known = codecs.get(desc);
  if (known) return known;
  const [wire, { emitStandalone }] = await Promise.all([
    import("../../wire/index.js"),
    import("../../codegen/index.js"),
  ]);
  const emitted = await import(`data:text/javascript,${encodeURIComponent(emitStandalone(desc))}`);
  const codec: Codec = emitted.default(wire, desc);
  codecs.set(desc, codec);
  return codec;
}
