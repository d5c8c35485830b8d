import { create } from "@bufbuild/protobuf";
import { FieldMaskSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { applyReadMask, defineResource } from "fieldwise";
import { createCallGuard } from "fieldwise/service";
import { Library, schemaOf, secret } from "./library.js";

const Book = schemaOf("Book");
const books = defineResource(Book);
const guard = createCallGuard([Library], {}, () => "caller");
const maskOf = (paths) => create(FieldMaskSchema, { paths });
const deep = Array(110)
  .fill()
  .reduce((book) => create(Book, { volumes: [book] }), secret);

function culprit(action, sent) {
  try {
    action();
  } catch (error) {
    return guard.attribute(error, sent) === error ? `server: ${error.code}` : `caller: ${error.code}`;
  }
}

test("a bad mask is the caller's if it sent the path, in any form", () => {
  const read = () => applyReadMask(Book, secret, ["volumes.*.titel"]);
  for (const sent of [[maskOf(["volumes.*.titel"])], [maskOf(["titel"])], ["name,titel"], undefined]) {
    expect(culprit(read, sent)).toBe("caller: INVALID_MASK");
  }
  expect(culprit(read, [maskOf(["title"])])).toBe("server: INVALID_MASK");
});

test("nesting past the limit is the fault of the side whose message it is", () => {
  const read = () => books.prepareResponse(deep);
  expect(culprit(read, [{ book: deep }])).toBe("caller: LIMIT_EXCEEDED");
  expect(culprit(read, [{ book: secret, mask: maskOf(["*"]) }])).toBe("server: LIMIT_EXCEEDED");
});

test.each([
  ["long", Array(250_001).fill("title")],
  ["deep", [`${"volumes.*.".repeat(101)}title`]],
])("too %s a mask is the fault of the side that made it", (_, paths) => {
  const read = () => applyReadMask(Book, secret, paths);
  expect(culprit(read, [maskOf(paths)])).toBe("caller: LIMIT_EXCEEDED");
  expect(culprit(read, [maskOf([])])).toBe("server: LIMIT_EXCEEDED");
});
