import type { DescField } from "@bufbuild/protobuf";
import { hasBehavior } from "../schema/index.js";

/** Whether a request can set the field. */
export function isWritable(field: DescField): boolean {
  return !hasBehavior(field, "OUTPUT_ONLY");
}

/** Whether the field has `behavior` and it takes effect: as in `defineResource`, OUTPUT_ONLY wins. */
export function actsAs(field: DescField, behavior: "REQUIRED" | "INPUT_ONLY" | "IMMUTABLE"): boolean {
  return isWritable(field) && hasBehavior(field, behavior);
}

/** Whether an update can change the field. */
export function isMutable(field: DescField): boolean {
  return isWritable(field) && !hasBehavior(field, "IMMUTABLE");
}
