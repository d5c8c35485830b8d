import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { describe, expect, test } from "@jest/globals";
import { createCodec } from "../../src/wire/runtime/index.js";
import { bufBuild, compileFiles, root } from "../support/compile.js";
import { assertSameMessage, stock } from "../support/stock.js";
import { Random } from "./random.js";
import { schemas } from "./schemas.js";
import { codecFor, field, hex, thrownBy, unhex } from "./support.js";

const { fromBinary, toBinary } = stock;
const registry = compileFiles(schemas);
const codecs = await Promise.all(
  ["three", "two", "edition"].map((name) => codecFor(registry.getMessage(`${name}.All`))),
);
const [three] = codecs;

describe.each(codecs.map((codec) => [codec.schema.typeName, codec]))("%s", (_, codec) => {
  const { schema } = codec;

  test("writes the stock runtime's bytes, and reads its messages", () => {
    for (let seed = 0; seed < 200; seed++) {
      const message = new Random(seed).message(schema);
      const bytes = toBinary(schema, message);
      assert.equal(hex(codec.toBinary(message)), hex(bytes), `seed ${seed}`);
      assertSameMessage(codec.fromBinary(bytes), fromBinary(schema, bytes), `seed ${seed}`);
    }
  });

  test("merges messages that follow each other, as the stock runtime does", () => {
    for (let seed = 0; seed < 30; seed++) {
      const random = new Random(seed);
      const bytes = Uint8Array.from(
        Buffer.concat(random.some(8, () => toBinary(schema, random.message(schema)))),
      );
      assertSameMessage(codec.fromBinary(bytes), fromBinary(schema, bytes), `seed ${seed}`);
    }
  });

  test("turns damaged input into a message that encodes again, or an error with its place", () => {
    const outcomes = { read: 0, refused: 0 };
    for (let seed = 0; seed < 1500; seed++) {
      const random = new Random(seed);
      const input = random.mutate(codec.toBinary(random.message(schema, 1 + (seed % 3))));
      try {
        const bytes = codec.toBinary(codec.fromBinary(input));
        assert.equal(hex(codec.toBinary(codec.fromBinary(bytes))), hex(bytes), `seed ${seed}`);
        outcomes.read++;
      } catch (error) {
        if (error.message.includes("a required value")) continue;
        if (error.code !== "MALFORMED_BYTES") throw error;
        assert.ok(
          error.offset >= 0 && error.offset <= input.length && typeof error.path === "string",
          `seed ${seed}`,
        );
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(100);
  });
});

describe("the table of wire cases", () => {
  const folder = join(root, "tests/wire/cases");
  const types = bufBuild(folder);
  test.each(JSON.parse(readFileSync(join(folder, "wire.json"), "utf8")))("$id", async (wireCase) => {
    const codec = await codecFor(types.getMessage(`wire.${wireCase.type}`));
    const roundTrip = () => hex(codec.toBinary(codec.fromBinary(unhex(wireCase.hex))));
    if (wireCase.error) expect(thrownBy(roundTrip).name).toBe("FieldwiseError");
    else expect(roundTrip()).toBe(wireCase.reencoded);
  });
});

describe("memory", () => {
  test.each([0, 10, 100, 5000, 3_000_000])("output of about %i bytes has its buffer to itself", (size) => {
    const message = create(three.schema, { oneBytes: new Uint8Array(size).fill(1) });
    const bytes = three.toBinary(message);
    three.toBinary(create(three.schema, { oneString: "x".repeat(size) }));
    expect(bytes.buffer.byteLength).toBe(bytes.length);
    expect(Buffer.compare(bytes, toBinary(three.schema, message))).toBe(0);
  });

  test.each([5, 50, 5000, 200_000])("values of %i bytes outlive the input and later calls", (size) => {
    const text = "a".repeat(size);
    const original = Buffer.concat([field(12, text), field(15, text), field(999, text)]);
    const input = Buffer.from(original);
    const message = three.fromBinary(input);
    input.fill(0);
    three.fromBinary(field(15, "b".repeat(size)));
    expect(hex(three.toBinary(message))).toBe(hex(original));
  });

  test("short bytes values of a large input keep little alive, and nothing of another message", () => {
    const listBytes = Array.from({ length: 600 }, (_, length) => new Uint8Array(length).fill(length));
    const input = toBinary(three.schema, create(three.schema, { listBytes }));
    const [first, second] = [input, input].map((bytes) => three.fromBinary(bytes).listBytes.slice(1));
    assert.deepEqual(first, listBytes.slice(1));
    expect(Math.max(...first.map(({ buffer }) => buffer.byteLength))).toBeLessThanOrEqual(2048);
    expect(first.some(({ buffer }) => buffer === second[0].buffer)).toBe(false);
  });

  test("neither a kept string nor the scratch buffer holds on to a huge message", () => {
    const script = `
      import { create } from "@bufbuild/protobuf";
      import { TaskDeviceFiltersCodec as codec } from "fieldwise/tensorflow";
      const used = () => { gc(); gc(); const { heapUsed, arrayBuffers } = process.memoryUsage(); return heapUsed + arrayBuffers; };
      const first = () => codec.fromBinary(codec.toBinary(create(codec.schema, { deviceFilters: Array(4e5).fill("x".repeat(100)) }))).deviceFilters[0];
      const before = used();
      const kept = first();
      console.log(JSON.stringify([kept.length, used() - before]));`;
    const output = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
      cwd: root,
    });
    const [length, grown] = JSON.parse(output);
    expect(length).toBe(100);
    expect(grown).toBeLessThan(3e6);
  });
});

describe("state", () => {
  const sample = create(three.schema, { oneAll: { oneString: "inner" }, mapAll: { key: { oneInt32: 1 } } });
  const bytes = toBinary(three.schema, sample);

  test("a getter may encode and decode during a call", () => {
    const outer = create(three.schema, { oneString: "before", oneAll: {}, last: "after" });
    Object.defineProperty(outer.oneAll, "oneBytes", { get: () => three.toBinary(three.fromBinary(bytes)) });
    expect(hex(three.toBinary(outer))).toBe(hex(toBinary(three.schema, outer)));
  });

  test("a setter may decode during a call", () => {
    const input = toBinary(
      three.schema,
      create(three.schema, { mapInt32: { trap: 1 }, last: "after the trap" }),
    );
    Object.defineProperty(Object.prototype, "trap", {
      set: () => three.fromBinary(bytes),
      configurable: true,
    });
    try {
      expect(three.fromBinary(input).last).toBe("after the trap");
    } finally {
      delete Object.prototype.trap;
    }
  });

  test("calls that throw from deep inside leave nothing behind", () => {
    const broken = create(three.schema, { mapAll: { key: { oneAll: {} } } });
    Object.defineProperty(broken.mapAll.key.oneAll, "last", { get: () => assert.fail("the getter's own") });
    for (let i = 0; i < 120; i++) {
      expect(() => three.toBinary(broken)).toThrow("the getter's own");
      expect(() => three.fromBinary(field(17, field(17, [0x08])))).toThrow("ends too soon");
    }
    expect(hex(three.toBinary(sample))).toBe(hex(bytes));
    assert.deepEqual(three.fromBinary(bytes), sample);
  });
});

test.each([[undefined], ["0801"], [[8, 1]], [new ArrayBuffer(2)], [new Uint16Array(1)]])(
  "refuses to decode %p",
  (input) => {
    expect(thrownBy(() => three.fromBinary(input)).code).toBe("INVALID_ARGUMENT");
  },
);

test("code generated for another version of the runtime says so when it is loaded", () => {
  expect(() => createCodec(0, three.schema, three.$read, three.$write)).toThrow(
    /three.All was generated for version 0/,
  );
});
