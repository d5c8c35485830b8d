import { ScalarType } from "@bufbuild/protobuf";
import { expect, test } from "@jest/globals";
import {
  encodeBase64,
  formatFieldMask,
  parseBase64,
  parseDuration,
  parseFieldMask,
  parseFloating,
  parseInteger,
  parseTimestamp,
} from "../../../src/json/leaves/index.js";

test.each([
  ["9223372036854775807", 9223372036854775807n],
  ["9.223372036854775807e18", 9223372036854775807n],
  ["-1500.00", -1500n],
  ["0e999999999", 0n],
  ["9223372036854775808", expect.stringContaining("out of range")],
  ["1e999999999", expect.stringContaining("out of range")],
  ...["1.5", "1e-1", "", " 1", "0x10", "1.0000000000000000001"].map((text) => [text, "is not an integer"]),
])("the integer %j", (text, expected) => {
  expect(parseInteger(ScalarType.INT64, text)).toEqual(expected);
});

test.each([
  ["0.1", 0.1],
  ["-Infinity", -Infinity],
  ["3.4028235e38", Math.fround(3.4028235e38)],
  ["3.5e38", "is out of range for a float"],
  ...["", "inf", "0x1", "1 "].map((text) => [text, "is not a number"]),
])("the float %j", (text, expected) => {
  expect(parseFloating(ScalarType.FLOAT, text)).toBe(expected);
});

test("base64 of each length agrees with Node's, in both alphabets", () => {
  for (let length = 0; length < 70; length++) {
    const bytes = Buffer.from(Array.from({ length }, (_, i) => 255 - ((i * length * 37) % 256)));
    const out = Buffer.alloc(100);
    const end = encodeBase64(bytes, new DataView(out.buffer, out.byteOffset), 1);
    expect(out.toString("latin1", 1, end)).toBe(bytes.toString("base64"));
    expect([...parseBase64(`${bytes.toString("base64")}\r\n`)]).toEqual([...bytes]);
    expect([...parseBase64(bytes.toString("base64url"))]).toEqual([...bytes]);
  }
});

test.each(["Y", "YQ==YQ==", "YQ===", "Y*==", "YWJé"])("%j is not base64", (text) => {
  expect(parseBase64(text)).toBe("is not base64");
});

test("timestamps agree with Date across the whole range", () => {
  for (let millis = -62135596800000; millis < 253402300800000; millis += 157_768_949_123) {
    const { seconds, nanos } = parseTimestamp(new Date(millis).toISOString());
    expect(Number(seconds) * 1000 + nanos / 1e6).toBe(millis);
  }
  expect(parseTimestamp("1970-01-01T00:00:00.000000001-01:30")).toMatchObject({ seconds: 5400n, nanos: 1 });
  expect(parseTimestamp("2000-02-29T00:00:00Z").seconds).toBe(951782400n);
});

test.each([
  "2026-02-30T00:00:00Z",
  "1900-02-29T00:00:00Z",
  "2026-12-32T00:00:00Z",
  "2026-13-01T00:00:00Z",
  "2026-01-01T24:00:00Z",
  "0001-01-01T00:00:00+00:01",
])("%s does not exist", (text) => {
  expect(parseTimestamp(text)).toMatch("exists");
});

test.each(["", "2026-01-01T00:00:00", "2026-01-01t00:00:00Z", "2026-01-01T00:00:00.Z"])(
  "%j is not a timestamp",
  (text) => expect(parseTimestamp(text)).toMatch("date, time and zone"),
);

test("a duration is seconds and an s, and nothing more", () => {
  expect(parseDuration("-0.5s")).toMatchObject({ seconds: 0n, nanos: -500_000_000 });
  expect(parseDuration("-7s")).toMatchObject({ seconds: -7n, nanos: 0 });
  expect(parseDuration("315576000001s")).toMatch("10,000 years");
  for (const text of ["5seconds", "5", "s", ".5s", "1.s", "1.0000000001s", ""]) {
    expect(parseDuration(text)).toMatch("not a duration");
  }
});

test("a field mask is written only if it reads back the same", () => {
  expect(parseFieldMask("fooBar.baz,a")).toEqual(["foo_bar.baz", "a"]);
  expect(parseFieldMask("foo_bar")).toMatch("lowerCamelCase");
  expect(formatFieldMask(["foo_bar.baz", "a"])).toBe("fooBar.baz,a");
  for (const path of ["fooBar", "foo_3", "a,b", ""]) expect(formatFieldMask([path])).toBeUndefined();
});
