import { ScalarType } from "@bufbuild/protobuf";

/** A method that both the reader and the writer have. */
export type ScalarMethod =
  "string" | "bool" | "base64" | "float" | "double" | "int32" | "uint32" | "int64" | "uint64";

/** The method for a scalar. JSON does not care how the binary format encodes an integer. */
export function methodFor(type: ScalarType): ScalarMethod {
  switch (type) {
    case ScalarType.STRING:
      return "string";
    case ScalarType.BOOL:
      return "bool";
    case ScalarType.BYTES:
      return "base64";
    case ScalarType.FLOAT:
      return "float";
    case ScalarType.DOUBLE:
      return "double";
    case ScalarType.UINT32:
    case ScalarType.FIXED32:
      return "uint32";
    case ScalarType.UINT64:
    case ScalarType.FIXED64:
      return "uint64";
    case ScalarType.INT64:
    case ScalarType.SINT64:
    case ScalarType.SFIXED64:
      return "int64";
    default:
      return "int32";
  }
}
