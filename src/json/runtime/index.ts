// What generated code calls. It is no part of the public API, and changes with CONTRACT_VERSION.
export { messageClass, NO_BYTES, type Unchecked } from "../../wire/runtime/index.js";
export type { JsonCodec } from "../codec.js";
export { createJsonCodec, readerOf, readJson, writerOf } from "./create-codec.js";
export { hasOwnForm, methodFor, specialType } from "./methods.js";
export { fieldNamed, type Keys, keysOf } from "./names.js";
export type { Reader } from "./read/reader.js";
export { readAny, readExtension } from "./read/reflective.js";
export {
  readDuration,
  readFieldMask,
  readJsonObject,
  readListValue,
  readStruct,
  readTimestamp,
  readValue,
} from "./read/well-known.js";
export { writeAny, writeExtensions } from "./write/reflective.js";
export {
  writeDuration,
  writeFieldMask,
  writeJsonObject,
  writeListValue,
  writeStruct,
  writeTimestamp,
  writeValue,
} from "./write/well-known.js";
export type { Writer } from "./write/writer.js";
