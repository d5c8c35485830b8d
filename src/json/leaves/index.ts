export { decodeBase64, encodeBase64, parseBase64 } from "./base64.js";
export { formatFieldMask, parseFieldMask } from "./field-mask.js";
export {
  enumJsonName,
  enumNumbers,
  fitFloating,
  fitsEnum,
  isDecimal,
  parseFloating,
  parseInteger,
} from "./numbers.js";
export type { Problem } from "./problem.js";
export {
  daysBefore,
  decodeDuration,
  decodeTimestamp,
  MAX_DURATION,
  MAX_TIMESTAMP,
  MIN_TIMESTAMP,
  parseDuration,
  parseTimestamp,
} from "./time.js";
