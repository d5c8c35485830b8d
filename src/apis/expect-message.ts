import { type DescMessage, isMessage } from "@bufbuild/protobuf";
import { FieldwiseError } from "../error.js";
import { printable } from "../text.js";

/** Throws INVALID_VALUE unless `value` is a message of `schema`'s type. */
export function expectMessage(schema: DescMessage, value: unknown): void {
  const found = isMessage(value) ? value.$typeName : "a value that is no message";
  if (found !== schema.typeName) {
    throw new FieldwiseError("INVALID_VALUE", printable(`expected ${schema.typeName}, found ${found}`));
  }
}
