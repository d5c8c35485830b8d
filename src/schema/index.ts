export { type Annotations, type ResourceOptions, resolveOptions, SCHEMA_ANNOTATIONS } from "./annotations.js";
export { isEtag, messageRules, rootRules } from "./compile.js";
export {
  fitsInteger,
  holdsJson,
  importsFirst,
  integerRange,
  isLeaf,
  isLegacyRequired,
  reachable,
  typeNameInUrl,
  unboxedField,
  withImports,
} from "./descriptors.js";
export { type BehaviorLookup, type FieldBehavior, fieldBehaviors, hasBehavior } from "./field-behavior.js";
export { identifierField, listKeyField } from "./identity.js";
export { refersToResource } from "./options.js";
export {
  type FieldRules,
  fieldsOf,
  type MemberRules,
  type MessageRules,
  type OneofRules,
  type RawMessage,
  type RawValue,
} from "./rules.js";
