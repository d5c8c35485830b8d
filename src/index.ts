export { type FieldBehavior, fieldBehaviors, hasBehavior } from "./behavior/field-behavior.js";
export { type ErrorCode, type ErrorDetails, FieldwiseError, isFieldwiseError } from "./error.js";
