export { quoteMaskKey } from "../core/index.js";
export { intersectMasks, maskCovers, normalizeMask, subtractMasks, unionMasks } from "./algebra.js";
export { createMaskParser } from "./cache.js";
export { mangledSpellings, mayBeMangled, survivesJson } from "./json-form.js";
export {
  type Mask,
  maskViolations,
  type ParsedMask,
  parseValidMask,
  passedLimit,
  pathsOf,
  validateMask,
} from "./parse.js";
export { EACH, messageBelow, type Step, splitPaths } from "./path.js";
export { below, branch, covers, type MaskTree, maskedEntries, namedKeys, WHOLE } from "./tree.js";
