import { FieldwiseError, type Violation } from "../../core/index.js";
import {
  fieldViolation,
  identical,
  isBlank,
  Location,
  type RawMessage,
  type RawValue,
  read,
} from "../../message/index.js";
import { actsAs, type FieldRules, isEtag, type MessageRules } from "../../schema/index.js";

/** A resource's etag, which says whether a request was made from the current version (AIP-154). */
export class Etag {
  readonly #at: Location;
  readonly #isRequired: boolean;

  /** The etag of a resource, if it has one. */
  static of(rules: MessageRules): Etag | undefined {
    const field = [...rules.fields.values()].find(({ desc, extension }) => !extension && isEtag(desc));
    return field && new Etag(field, actsAs(field.desc, "REQUIRED", rules.annotations.behaviorsOf));
  }

  private constructor(field: FieldRules, isRequired: boolean) {
    this.#at = new Location(undefined, field);
    this.#isRequired = isRequired;
  }

  /** The etag that a patch carries. */
  sentIn(patch: RawMessage): RawValue {
    return read(patch, this.#at.field);
  }

  /** ETAG_MISMATCH for a stale etag, and REQUIRED for a missing one that the schema asks for. */
  check(stored: RawMessage, sent: RawValue): Violation | undefined {
    const at = this.#at;
    if (sent === "" || isBlank(at.field, sent)) {
      const problem = "is required; read the resource and send its etag";
      return this.#isRequired ? fieldViolation(at, "REQUIRED", problem) : undefined;
    }
    const isBytes = at.field.type === "bytes";
    if (isBytes ? !ArrayBuffer.isView(sent) : typeof sent !== "string") {
      throw new FieldwiseError("INVALID_ARGUMENT", `the etag must be a ${isBytes ? "Uint8Array" : "string"}`);
    }
    const current = read(stored, at.field);
    if (current !== undefined && identical(at, current, sent)) return undefined;
    return fieldViolation(
      at,
      "ETAG_MISMATCH",
      "the resource has changed since this etag was read; read it again",
    );
  }
}
