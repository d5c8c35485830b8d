export { equal, equalLists, type Fingerprint, fingerprint, identical } from "./compare.js";
export { copyMessage, copyValue } from "./copy.js";
export {
  expectDepth,
  expectMessage,
  fieldViolation,
  Location,
  oneofViolation,
  type Parent,
} from "./location.js";
export { INPUT_FIELDS, type Omission, omit, omitWithin, SERVER_FIELDS } from "./omit.js";
export {
  caseOf,
  fieldOf,
  getEntry,
  hasEntries,
  hasUnknownFields,
  isBlank,
  isEmpty,
  keysOf,
  PatchedMap,
  type RawList,
  type RawMap,
  type RawMessage,
  type RawValue,
  read,
  shallowCopy,
  write,
} from "./raw.js";
export { applyReadMask } from "./read-mask.js";
export { show } from "./show.js";
export { someValue, type Visitor, walk } from "./walk.js";
