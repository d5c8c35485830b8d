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
