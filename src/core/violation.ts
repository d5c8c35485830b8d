import { FieldwiseError } from "./error.js";

/** Two bytes of a request, an empty list element, can cost a kilobyte of violations. */
const MAX_VIOLATIONS = 250_000;

/** Which rule a request broke. */
export type ViolationReason = "REQUIRED" | "IMMUTABLE" | "INVALID_MASK" | "ETAG_MISMATCH" | "NEWER_SCHEMA";

/** One reason to refuse a request. */
export interface Violation {
  /** The field or oneof, as in `compute_resources["gpu"].config`. For INVALID_MASK, the mask's path as given. */
  readonly path: string;
  readonly reason: ViolationReason;
  /** The path, a colon and what is wrong, in printable text. It never shows a secret's value. */
  readonly message: string;
}

/** Adds to a list of violations, or throws when a request has more than can be worth reporting. */
export function addViolation(violations: Violation[], violation: Violation): void {
  if (violations.push(violation) <= MAX_VIOLATIONS) return;
  const message = `more than ${MAX_VIOLATIONS} violations, starting with ${violations[0]?.message}`;
  throw new FieldwiseError("LIMIT_EXCEEDED", message);
}
