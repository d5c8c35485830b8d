import { DurationSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { keepHeader } from "../../../src/text/write/keep-header.js";

const replace = (type) =>
  keepHeader(DurationSchema, `# proto-message: ${type}\nnanos: 1\n`, "nanos: 2\n", "txtpb");

test.each(["Duration", ".google.protobuf.Duration"])("a header that names the type as %s is kept", (type) => {
  expect(replace(type)).toBe(`# proto-message: ${type}\nnanos: 2\n`);
});

test("a header that names another type is neither kept nor dropped", () => {
  expect(() => replace("Timestamp")).toThrow("has comments");
});
