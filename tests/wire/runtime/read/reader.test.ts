import assert from "node:assert/strict";
import { create, fromBinary, getExtension, isFieldSet, toBinary } from "@bufbuild/protobuf";
import { describe, expect, test } from "@jest/globals";
import { compile, compileFiles } from "../../../support/compile.js";
import { schemas } from "../../schemas.js";
import { codecFor, field, hex, thrownBy, unhex, varint } from "../../support.js";

const registry = compileFiles(schemas);
const [three, two, edition] = await Promise.all(
  ["three", "two", "edition"].map((name) => codecFor(registry.getMessage(`${name}.All`))),
);

const numberOf = (name) => three.schema.field[name].number;
const named = (name, ...parts) => field(numberOf(name), ...parts);
const join = (...parts) => Uint8Array.from(Buffer.concat(parts.map((part) => Buffer.from(part))));
const tag = (number, wireType) => varint(number * 8 + wireType);
const nest = (depth, wrap, inner = []) => (depth === 0 ? inner : wrap(nest(depth - 1, wrap, inner)));
const BAD_TEXT = named("oneString", [0xff]);

describe("an error names the field and the byte", () => {
  test.each([
    ["one_string", 2, "not valid UTF-8", BAD_TEXT],
    ["list_all[1].one_string", 8, "not valid UTF-8", join(named("listAll"), named("listAll", BAD_TEXT))],
    ["list_string[1]", 7, "not valid UTF-8", join(named("listString", "a"), named("listString", [0xc0]))],
    [
      'map_all["k\\n"].one_string',
      11,
      "not valid UTF-8",
      named("mapAll", field(1, "k\n"), field(2, BAD_TEXT)),
    ],
    ["by_sint64[-2]", 7, "not valid UTF-8", named("bySint64", [8, 3], field(2, [0xff]))],
    ["one_all.one_int32", 3, "runs past the end", join(named("oneAll", [0x08]), [1])],
    ["one_all", 3, "field number 0", named("oneAll", [0, 0])],
    ["one_bytes", 1, "the length is 4294967295", join(tag(15, 2), unhex("ffffffff0f"))],
    ["list_double", 2, "the length is 2147483647", join(tag(numberOf("listDouble"), 2), unhex("ffffffff07"))],
    ["list_double", 11, "ends inside a value", named("listDouble", new Uint8Array(9))],
    ["list_int32", 4, "ends inside a value", join(named("listInt32", [1, 0x80]), [8, 1])],
    ["one_int64", 1, "longer than 10 bytes", unhex("10 ffffffffffffffffffff 01")],
    ["", 2, "a tag is longer than 32 bits", unhex("0801 f8ffffff1f 00")],
  ])("%s at %i: %s", (path, offset, problem, input) => {
    const error = thrownBy(() => three.fromBinary(input));
    expect(error).toMatchObject({ name: "FieldwiseError", code: "MALFORMED_BYTES", path, offset });
    expect(error.message).toContain(problem);
  });

  test("also inside a group", () => {
    expect(thrownBy(() => edition.fromBinary(join(tag(600, 3), BAD_TEXT, tag(600, 4)))).path).toBe(
      "framed.one_string",
    );
  });
});

test("input is never read past its end, whatever an earlier call left there", () => {
  // Input of up to 512 KiB is read from a copy, and longer input in place.
  for (const padding of [0, 5000, ...[9, 8, 7, 6, 5, 4, 0].map((less) => 512 * 1024 - less)]) {
    for (const cut of ["08", "0880", "10ffffffff", "3d010203", "6203", "620361", "80"]) {
      const input = join(named("oneBytes", new Uint8Array(padding)), unhex(cut));
      three.fromBinary(named("oneBytes", new Uint8Array(512 * 1024 - 4).fill(1)));
      const view = join([1], input, new Uint8Array(20).fill(1)).subarray(1, -20);
      expect(thrownBy(() => three.fromBinary(view)).code).toBe("MALFORMED_BYTES");
    }
  }
});

describe("nesting ends at 100 messages", () => {
  const group = (number) => (inner) => join(tag(number, 3), inner, tag(number, 4));
  const value = (inner) => field(6, field(1, inner));
  test.each([
    ["fields", three, 99, (depth) => nest(depth, (inner) => named("oneAll", inner))],
    ["map values", three, 99, (depth) => nest(depth, (inner) => named("mapAll", field(2, inner)))],
    ["groups", edition, 99, (depth) => nest(depth, group(600))],
    ["unknown groups", three, 99, (depth) => nest(depth, group(999))],
    ["JSON lists", three, 48, (depth) => named("oneStruct", field(1, field(2, nest(depth, value))))],
  ])("in %s", (_, codec, most, make) => {
    const message = codec.fromBinary(make(most));
    assert.deepEqual(codec.fromBinary(codec.toBinary(message)), message);
    for (const depth of [most + 1, 2000])
      expect(thrownBy(() => codec.fromBinary(make(depth))).code).toBe("LIMIT_EXCEEDED");
  });
});

describe("a group", () => {
  test.each([
    ["that never ends", join(tag(600, 3), [8, 1])],
    ["that ends as another", join(tag(600, 3), tag(601, 4))],
    ["that ends outside its message", join(named("oneAll", tag(600, 3)), tag(600, 4))],
    ["that ends inside a nested message", join(tag(600, 3), named("oneAll", tag(600, 4)))],
    ["that ends inside a map entry", join(tag(600, 3), named("mapAll", tag(600, 4)))],
  ])("%s is refused", (_, input) => {
    expect(thrownBy(() => edition.fromBinary(input)).code).toBe("MALFORMED_BYTES");
  });

  test("that is unknown is kept as the stock runtime keeps it", () => {
    const input = join(tag(999, 3), [8, 1], tag(5, 3), tag(5, 4), tag(999, 4));
    assert.deepEqual(three.fromBinary(input), fromBinary(three.schema, input));
  });
});

describe("a number that a closed enum lacks", () => {
  test("leaves the field unset, with its default", () => {
    const { few } = two.fromBinary(join(tag(600, 3), [0x20, 9], tag(600, 4)));
    expect(few.kind).toBe(2);
    expect(isFieldSet(few, two.schema.field.few.message.field.kind)).toBe(false);
    expect(few.$unknown).toEqual([{ no: 4, wireType: 0, data: Uint8Array.of(9) }]);
  });

  test("moves out of a packed list", () => {
    const message = two.fromBinary(named("flippedKind", [1, 9, 2]));
    expect(message.flippedKind).toEqual([1, 2]);
    expect(message.$unknown).toEqual([{ no: numberOf("flippedKind"), wireType: 0, data: Uint8Array.of(9) }]);
  });

  test("is told from the values of an enum with many gaps", async () => {
    const values = Array.from({ length: 100 }, (_, i) => `V${i} = ${2 * i};`).join(" ");
    const types = compile(`enum E { ${values} } message M { repeated E e = 1; }`, 'syntax = "proto2";');
    const codec = await codecFor(types.getMessage("test.M"));
    expect(codec.fromBinary(field(1, [0, 1, 2, 125, 126])).e).toEqual([0, 2, 126]);
  });

  test("takes its whole map entry along", () => {
    const input = named("mapKind", field(1, "k"), [0x10, 9]);
    expect(two.fromBinary(input).mapKind).toEqual({});
    expect(hex(two.toBinary(two.fromBinary(input)))).toBe(hex(input));
  });
});

test("a map entry may lack parts, repeat them and reorder them", () => {
  const input = join(
    named("mapStruct"),
    named("mapBytes", field(1, "k")),
    named("byBool", field(2, "x"), [8, 0], [8, 1]),
    named("mapAll", field(2, [8, 1]), field(2, [0x18, 2])),
  );
  const expected = {
    mapStruct: { "": {} },
    mapBytes: { k: [] },
    byBool: { true: "x" },
    mapAll: { "": { oneInt32: 1, oneUint32: 2 } },
  };
  assert.deepEqual(three.fromBinary(input), create(three.schema, expected));
});

test.each([
  ["another field", "mapString", "0a016b 120176 1801"],
  ["a group", "mapAll", "0a016b 1b1c 1200"],
  ["a value of another wire type", "mapString", "0a016b 1001"],
  ["a key of another wire type", "byInt32", "0a016b 120176"],
])("a map entry with %s is kept whole, as an unknown field", (_, name, entry) => {
  const input = named(name, unhex(entry));
  const message = three.fromBinary(input);
  expect(message[name]).toEqual({});
  expect(hex(three.toBinary(message))).toBe(hex(input));
});

test("invalid UTF-8 survives in every position where the schema asks for no validation", () => {
  const input = join(
    BAD_TEXT,
    named("listString", [0xfe]),
    named("listString", "a"),
    named("mapString", field(1, [0xfe]), field(2, [0x80])),
    named("mapString", field(1, [0xff]), field(2, [0x81])),
    named("caseString", "Jos", [0xe9]),
  );
  expect(two.fromBinary(input).choice.value).toBe("Jos\udce9");
  expect(hex(two.toBinary(two.fromBinary(input)))).toBe(hex(input));
  expect(hex(edition.toBinary(edition.fromBinary(field(604, [0xff]))))).toBe(hex(field(604, [0xff])));
});

test("an extension is there for getExtension, and its text is checked if its file is the message's", () => {
  expect(getExtension(edition.fromBinary(field(1000, "hé")), registry.getExtension("edition.All.note"))).toBe(
    "hé",
  );
  expect(thrownBy(() => edition.fromBinary(field(1000, [0xff]))).code).toBe("MALFORMED_BYTES");
});

test("the parts of a packed list are joined", () => {
  const parts = [3, 10_000, 0, 5].map((length) => Array.from({ length }, (_, i) => i / 2));
  const input = join(...parts.map((listDouble) => three.toBinary({ listDouble })));
  assert.deepEqual(three.fromBinary(input).listDouble, parts.flat());
});

test("varints of every size are read, up to the last byte of the input", () => {
  for (let bits = 0n; bits <= 64n; bits++) {
    for (const value of [(1n << bits) - 1n, BigInt.asUintN(64, 1n << bits)]) {
      expect(
        three.fromBinary(toBinary(three.schema, create(three.schema, { oneUint64: value }))).oneUint64,
      ).toBe(value);
    }
  }
});

test("a message reads the same in a huge input", () => {
  const listString = Array.from({ length: 300 }, (_, length) => "abc".repeat(length).slice(0, length));
  const message = create(three.schema, {
    oneBytes: new Uint8Array(9 * 2 ** 20),
    listString,
    mapString: { k: "é" },
  });
  assert.deepEqual(three.fromBinary(three.toBinary(message)), message);
});
