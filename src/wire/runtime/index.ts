// What generated code calls. It is no part of the public API, and changes with CONTRACT_VERSION.
export type { Codec, ServiceCodecs } from "../codec.js";
export { createCodec, readerOf, writerOf } from "./create-codec.js";
export { describe, isBytes, isRecord, messageClass, NO_BYTES } from "./message.js";
export type { Reader } from "./reader.js";
export { readStruct, writeStruct } from "./struct.js";
export { decodeUtf8, encodeUtf8Into } from "./utf8.js";
export { boolKey, bytesOf, isFloat, numberKey, parseDecimal } from "./values.js";
export { CONTRACT_VERSION, checkVersion } from "./version.js";
export type { Writer } from "./writer.js";
