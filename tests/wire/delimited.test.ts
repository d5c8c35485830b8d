import { create } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import { expect, test } from "@jest/globals";
import { decodeDelimited, encodeDelimited } from "../../src/wire/index.js";
import { compile } from "../support/compile.js";
import { codecFor, hex, unhex } from "./support.js";

const codec = await codecFor(compile("message Line { string text = 1; }").getMessage("test.Line"));
const messages = [0, 1, 125, 126, 0, 16_380, 16_381, 3].map((length) =>
  create(codec.schema, { text: "x".repeat(length) }),
);
const stream = Buffer.concat(messages.map((message) => sizeDelimitedEncode(codec.schema, message)));

async function collect(iterable, items = []) {
  for await (const item of iterable) items.push(item);
  return items;
}

test("writes what the stock runtime writes", async () => {
  expect(hex(Buffer.concat(await collect(encodeDelimited(codec, messages))))).toBe(hex(stream));
});

test.each([1, 2, 7, 128, 20_000, 1e6])(
  "reads chunks of %i bytes from a source that reuses its buffer",
  async (size) => {
    function* chunks() {
      const buffer = Buffer.alloc(size);
      for (let at = 0; at < stream.length; at += size) {
        yield buffer.subarray(0, stream.copy(buffer, 0, at));
        buffer.fill(0xff);
        yield buffer.subarray(0, 0);
      }
    }
    expect(await collect(decodeDelimited(codec, chunks()))).toEqual(messages);
  },
);

test("an empty stream has no messages", async () => {
  expect(await collect(decodeDelimited(codec, []))).toEqual([]);
});

test.each([
  ["a cut length", "80", { code: "MALFORMED_BYTES", offset: 4 }],
  ["a cut message", "030a01", { code: "MALFORMED_BYTES", offset: 4 }],
  ["an endless length", "808080808080", { code: "MALFORMED_BYTES", offset: 4 }],
  ["a length over the default limit", "81808020", { code: "LIMIT_EXCEEDED", offset: 4 }],
  ["a malformed message", "030a01ff", { code: "MALFORMED_BYTES", offset: 7, path: "text" }],
])("gives the messages before %s, and then its place in the stream", async (_, tail, expected) => {
  const received = [];
  await expect(
    collect(decodeDelimited(codec, [unhex("030a"), unhex(`0178${tail}`)]), received),
  ).rejects.toMatchObject(expected);
  expect(received).toEqual([messages[1]]);
});

test("maxMessageBytes is the largest size that passes", async () => {
  const read = (maxMessageBytes) => collect(decodeDelimited(codec, [unhex("030a0178")], { maxMessageBytes }));
  expect(await read(3)).toEqual([messages[1]]);
  await expect(read(2)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  await expect(read(Number.NaN)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("refuses a stream of text", async () => {
  await expect(collect(decodeDelimited(codec, ["\0"]))).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
});

test("reads no further than it is asked to, and closes its source", async () => {
  const events = [];
  async function* source() {
    try {
      for (;;) {
        events.push("read");
        yield unhex("00");
      }
    } finally {
      events.push("closed");
    }
  }
  for await (const _ of decodeDelimited(codec, source())) break;
  expect(events).toEqual(["read", "closed"]);
});
