import { expect, test } from "@jest/globals";
import { hasComments, readHeader } from "../../../src/text/syntax/header.js";

test("a header ends where the message starts", () => {
  const text = "#proto-message:  a.B\n\n## proto-file: a/b.proto\n";
  expect(readHeader(`${text}x: 1\n# proto-import: late.proto\n`, "txtpb")).toMatchObject({
    comments: text,
    typeName: "a.B",
    protoFiles: ["a/b.proto"],
  });
});

test.each([
  ["type: google.api.Service # always\n", "google.api.Service"],
  ["type: SERVICE_MANAGED_FLEET\n", undefined],
  ["type: n1.standard\n", undefined],
])("%j names the type %s", (text, typeName) => {
  expect(readHeader(text, "yaml").typeName).toBe(typeName);
});

test.each([
  ["yaml", "a: b # c", true],
  ["yaml", "a: | # c\n  b", true],
  ["yaml", "a: [b, # c\n  d]", true],
  ["yaml", "a: b#c\nd: '# e'\nf: |\n  # g\n", false],
  ["txtpb", 'a: "\\\\" # b', true],
  ["txtpb", `a: "\\"#" b: '"#'`, false],
])("%s %j has comments: %s", (format, text, expected) => {
  expect(hasComments(text, format)).toBe(expected);
});
