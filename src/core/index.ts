export { type ErrorCode, type ErrorDetails, FieldwiseError, isFieldwiseError } from "./error.js";
export { MAX_DEPTH } from "./limits.js";
export { printable, quote, shorten } from "./printable.js";
export { setEntry } from "./set-entry.js";
export { addViolation, type Violation, type ViolationReason } from "./violation.js";
