import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { EmptySchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { asUnknownFields, unload } from "../../src/connect/carrier.js";
import { hex, unhex } from "../wire/support.js";

test.each([
  ["nothing", ""],
  ["one field", "0a0161"],
  ["every wire type", "0801 110000000000000000 1a00 23080124 2d00000000"],
  ["a first tag of two bytes", "8a010161 0801"],
  ["a first tag that is longer than it has to be", "8a000161 0801", "0a0161 0801"],
])("a carrier takes %s both ways", (_, text, expected = text) => {
  // Node's buffers are often views of a larger one.
  const received = unhex(`0a ${text} 0801`).subarray(1, -2);
  expect(hex(unload(fromBinary(EmptySchema, received)))).toBe(hex(unhex(expected)));
  const sent = toBinary(EmptySchema, {
    $typeName: EmptySchema.typeName,
    $unknown: asUnknownFields(received),
  });
  expect(hex(sent)).toBe(hex(unhex(expected)));
});
