// A platform like React Native: no native Buffer, no TextDecoder, and an encoding that is configured after loading.
import assert from "node:assert/strict";
import { configureTextEncoding } from "@bufbuild/protobuf/wire";
import { expect, test } from "@jest/globals";
import { compile } from "../../support/compile.js";
// The stock runtime needs the globals to load.
import "../../support/stock.js";

const schema = compile("message Texts { repeated string texts = 1; }").getMessage("test.Texts");
const { Buffer, TextDecoder, TextEncoder } = globalThis;
Object.assign(globalThis, { Buffer: class Polyfill {}, TextDecoder: undefined, TextEncoder: undefined });
const { codecFor, field, hex, thrownBy } = await import("../support.js");
Object.assign(globalThis, { Buffer });
const codec = await codecFor(schema);

let calls = 0;
configureTextEncoding({
  checkUtf8: (text) => text.isWellFormed(),
  encodeUtf8: (text) => new TextEncoder().encode(text),
  // It refuses nothing, and drops a byte order mark.
  decodeUtf8(bytes) {
    calls++;
    return new TextDecoder().decode(bytes);
  },
});

test("text of every length converts through the configured encoding", () => {
  const texts = ["a", "é", "🎉", "\ufeff", "\ufeff\ufeff", "\ufffd"].flatMap((first) =>
    Array.from({ length: 300 }, (_, length) => first + "abcdefg".repeat(50).slice(0, length)),
  );
  const bytes = codec.toBinary({ texts });
  assert.equal(hex(bytes), hex(Buffer.concat(texts.map((text) => field(1, text)))));
  assert.deepEqual(codec.fromBinary(bytes).texts, texts);
  calls = 0;
  assert.deepEqual(codec.fromBinary(field(1, "short")).texts, ["short"]);
  expect(calls).toBe(1);
});

test.each([1, 1000])("invalid UTF-8 after %i letters is refused all the same", (length) => {
  expect(thrownBy(() => codec.fromBinary(field(1, "a".repeat(length), [0xf0, 0x90, 0x80]))).code).toBe(
    "MALFORMED_BYTES",
  );
});
