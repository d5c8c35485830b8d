// Runs in a user's project, as an engine like React Native's would: TextDecoder is missing, or refuses `fatal`.
import assert from "node:assert/strict";
import { configureTextEncoding } from "@bufbuild/protobuf/wire";

const { TextDecoder: RealDecoder, TextEncoder: RealEncoder } = globalThis;
configureTextEncoding({
  checkUtf8: (text) => text.isWellFormed(),
  encodeUtf8: (text) => new RealEncoder().encode(text),
  decodeUtf8: (bytes, strict) => new RealDecoder("utf-8", { fatal: strict }).decode(bytes),
});
if (process.argv[2] === "missing") {
  delete globalThis.TextDecoder;
  delete globalThis.TextEncoder;
} else {
  globalThis.TextDecoder = class extends RealDecoder {
    constructor(label, options) {
      if (options?.fatal) throw new Error("the fatal option is not supported");
      super(label, options);
    }
  };
}

const { getStringBytes } = await import("fieldwise");
const { DiskCodec } = await import("./gen/acme/v1/disk_codec.js");
const { DiskJson } = await import("./gen/acme/v1/disk_json.js");

for (const zone of ["east", "größe 🌍", "a".repeat(5000), "é".repeat(5000)]) {
  const disk = DiskCodec.fromBinary(DiskCodec.toBinary({ zone }));
  assert.equal(DiskJson.fromJsonBytes(DiskJson.toJsonBytes(disk)).zone, zone);
  assert.deepEqual(getStringBytes(disk, "zone"), new RealEncoder().encode(zone));
}
assert.throws(() => DiskCodec.fromBinary(Uint8Array.of(18, 1, 0xff)), { code: "MALFORMED_BYTES" });
console.log("ok");
