export { print } from "../files.js";
export { FORMATS, type Format, formatOf } from "./format.js";
export {
  describeUnknown,
  type Input,
  readDocument,
  readInput,
  readRequest,
  type Unknown,
  warnOfUnknown,
} from "./input.js";
export { openFiles, schemaFor } from "./open.js";
export { asJson, type OutputOptions, outputFormat, writeMessage } from "./output.js";
