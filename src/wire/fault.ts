import type { ErrorCode } from "../error.js";
import { MAX_DEPTH } from "../limits.js";

/**
 * A failure on its way up to the codec, which turns it into a `FieldwiseError`. It knows only a position in
 * the bytes: the field's path is worked out from that afterwards, so valid messages never pay for tracking it.
 */
export class Fault {
  readonly code: ErrorCode;
  readonly problem: string;
  readonly offset: number;

  constructor(code: ErrorCode, problem: string, offset: number) {
    this.code = code;
    this.problem = problem;
    this.offset = offset;
  }
}

/** The fault for bytes that break the wire format at `offset`. */
export function malformed(problem: string, offset: number): Fault {
  return new Fault("MALFORMED_BYTES", problem, offset);
}

/** The fault for a message at `offset` that is nested too deeply. */
export function tooDeep(offset: number): Fault {
  return new Fault("LIMIT_EXCEEDED", `messages nest more than ${MAX_DEPTH} deep`, offset);
}
