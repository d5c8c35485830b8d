export { MAX_FILE_SIZE, MIB } from "./limits.js";
export { splitPaths } from "./mask-text.js";
export { locate } from "./read/locate.js";
export { BARE_MESSAGE, readMessage } from "./read/read-message.js";
export { readString, readUntyped } from "./read/scalars.js";
export { reshapeTxtpb } from "./read/txtpb.js";
export { fold, isNear, nearest, sample } from "./suggest.js";
export { positionsIn } from "./syntax/lines.js";
export {
  type Entry,
  fail,
  isBare,
  isNull,
  isScalar,
  type Mapping,
  type Node,
  type Scalar,
} from "./syntax/node.js";
export { parseJson } from "./syntax/parse-json.js";
export { parseTxtpb } from "./syntax/parse-txtpb.js";
export { parseYaml } from "./syntax/parse-yaml.js";
export { walk } from "./walk.js";
export { shortenFloats } from "./write/floats.js";
export { refuseLosses, type Target } from "./write/losses.js";
export { printJson, printYaml } from "./write/print.js";
