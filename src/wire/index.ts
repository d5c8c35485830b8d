export { type Codec, createCodec } from "./codec.js";
export { type DelimitedOptions, decodeDelimited, encodeDelimited } from "./delimited.js";
export { messageClass, NO_BYTES } from "./message.js";
export type { Reader } from "./reader.js";
export { readStruct, writeStruct } from "./struct.js";
export type { Writer } from "./writer.js";
