import type { DescField } from "@bufbuild/protobuf";
import { behaviorNumbers } from "./options.js";

/** In the order of their numbers in `google.api.FieldBehavior`, from 1. */
export const FIELD_BEHAVIORS = [
  "OPTIONAL",
  "REQUIRED",
  "OUTPUT_ONLY",
  "INPUT_ONLY",
  "IMMUTABLE",
  "UNORDERED_LIST",
  "NON_EMPTY_DEFAULT",
  "IDENTIFIER",
] as const;

/** A value of the `google.api.field_behavior` option (AIP-203). */
export type FieldBehavior = (typeof FIELD_BEHAVIORS)[number];

/** Says which behaviors a field has: {@link fieldBehaviors}, or that plus some from options. */
export type BehaviorLookup = (field: DescField) => readonly FieldBehavior[];

const cache = new WeakMap<DescField, readonly FieldBehavior[]>();

/**
 * A field's behaviors, each once, in the order of their numbers. Unrecognised values are skipped,
 * and a field with no annotation is `["OPTIONAL"]`.
 *
 * @example
 * fieldBehaviors(ClusterSchema.field.name); // ["IDENTIFIER"]
 */
export function fieldBehaviors(field: DescField): readonly FieldBehavior[] {
  let behaviors = cache.get(field);
  if (behaviors === undefined) {
    const numbers = behaviorNumbers(field);
    const declared = FIELD_BEHAVIORS.filter((_, index) => numbers.includes(index + 1));
    behaviors = Object.freeze(declared.length > 0 ? declared : ["OPTIONAL" as const]);
    cache.set(field, behaviors);
  }
  return behaviors;
}

/**
 * Whether {@link fieldBehaviors} lists `behavior` for the field.
 *
 * @example
 * hasBehavior(ClusterSchema.field.createTime, "OUTPUT_ONLY"); // true
 */
export function hasBehavior(field: DescField, behavior: FieldBehavior): boolean {
  return fieldBehaviors(field).includes(behavior);
}

/** Whether a field has a behavior and it takes effect. OUTPUT_ONLY cancels every other behavior. */
export function actsAs(
  field: DescField,
  behavior: FieldBehavior,
  behaviorsOf: BehaviorLookup = fieldBehaviors,
): boolean {
  const behaviors = behaviorsOf(field);
  return behaviors.includes("OUTPUT_ONLY") ? behavior === "OUTPUT_ONLY" : behaviors.includes(behavior);
}

/** Whether a request can set the field. */
export function isWritable(field: DescField, behaviorsOf: BehaviorLookup = fieldBehaviors): boolean {
  return !actsAs(field, "OUTPUT_ONLY", behaviorsOf);
}

/** Whether an update can change the field. */
export function isMutable(field: DescField, behaviorsOf: BehaviorLookup = fieldBehaviors): boolean {
  return isWritable(field, behaviorsOf) && !actsAs(field, "IMMUTABLE", behaviorsOf);
}

/**
 * Whether a field is sticky: an update clears it only if the mask names it, because clients cannot be expected to send
 * it back.
 */
export function isSticky(field: DescField, behaviorsOf: BehaviorLookup): boolean {
  if (actsAs(field, "INPUT_ONLY", behaviorsOf) || actsAs(field, "NON_EMPTY_DEFAULT", behaviorsOf))
    return true;
  const inner = field.fieldKind === "message" ? field.message.fields : [];
  return inner.length > 0 && inner.every((child) => actsAs(child, "OUTPUT_ONLY", behaviorsOf));
}
