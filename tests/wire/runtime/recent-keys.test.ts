import assert from "node:assert/strict";
import { create, toBinary } from "@bufbuild/protobuf";
import { test } from "@jest/globals";
import { compile } from "../../support/compile.js";
import { codecFor, field, thrownBy } from "../support.js";

const codec = await codecFor(
  compile("message Map { map<string, string> entries = 1; }").getMessage("test.Map"),
);
const VALUE = "long enough to follow any key";

function checkKeys(keys) {
  const bytes = toBinary(
    codec.schema,
    create(codec.schema, { entries: Object.fromEntries(keys.map((key) => [key, VALUE])) }),
  );
  // The second time, short keys are known.
  for (let time = 0; time < 2; time++) assert.deepEqual(Object.keys(codec.fromBinary(bytes).entries), keys);
}

test("keys that differ in one byte, or only in length, stay apart", () => {
  const lengths = [...Array(40).keys()];
  checkKeys(lengths.map((length) => "\0".repeat(length)));
  checkKeys(
    lengths.flatMap((length) =>
      lengths.slice(0, length).map((at) => "k".repeat(at).concat("x").padEnd(length, "k")),
    ),
  );
  checkKeys(["é", "語", "🎉🎉🎉", "__proto__", "constructor"]);
});

test("more keys than are remembered all come back", () => {
  checkKeys(Array.from({ length: 5000 }, (_, i) => `key-${i}`));
});

test("a key that is not UTF-8 is refused every time", () => {
  const bytes = field(1, field(1, [0x61, 0xff]), field(2, VALUE));
  for (let time = 0; time < 2; time++)
    assert.equal(thrownBy(() => codec.fromBinary(bytes)).code, "MALFORMED_BYTES");
});
