// The contents of an Any or an extension go through protobuf-es, which before 2.16 drops the key `__proto__`.
// There, such a key is refused rather than lost.
import { fromJson } from "@bufbuild/protobuf";
import { getTextEncoding } from "@bufbuild/protobuf/wire";
import { StructSchema } from "@bufbuild/protobuf/wkt";

export const PROTO_KEY_PROBLEM =
  "the key __proto__ inside an Any or an extension needs @bufbuild/protobuf 2.16";

let dropsKey: boolean | undefined;

/** Whether the installed protobuf-es drops the key, and these bytes, which are JSON or binary, hold it. */
export function wouldDropProtoKey(bytes: Uint8Array, format: "json" | "binary"): boolean {
  dropsKey ??= Object.keys(fromJson(StructSchema, JSON.parse('{"__proto__":0}')).fields).length === 0;
  if (!dropsKey) return false;
  // In binary, a map's key follows the tag 10 and its length, 9.
  return (format === "json" ? /"__proto__"\s*:/ : /\n\t__proto__/).test(getTextEncoding().decodeUtf8(bytes));
}
