export type { Codec, DecodeOptions, ServiceCodecs } from "./codec.js";
export { type DelimitedOptions, decodeDelimited, encodeDelimited } from "./delimited.js";
/**
 * What codecs from 0.1.0 import. With a name missing they would fail to link, and give no advice.
 * @internal
 */
export {
  checkVersion as createCodec,
  checkVersion as messageClass,
  checkVersion as NO_BYTES,
  checkVersion as readStruct,
  checkVersion as writeStruct,
} from "./runtime/version.js";
