// Refusals that are about the state of the stored resource, and not about the request alone.
import type { Violation } from "../../core/index.js";
import {
  fieldViolation,
  hasUnknownFields,
  identical,
  isBlank,
  Location,
  oneofViolation,
  type RawMessage,
  read,
} from "../../message/index.js";
import type { FieldRules } from "../../schema/index.js";
import type { Edit, Weight } from "../merge/edit.js";

/** ETAG_MISMATCH, if the patch was made from another version of the resource (AIP-154). */
export function etagMismatch(etag: FieldRules, stored: RawMessage, patch: RawMessage): Violation | undefined {
  const sent = read(patch, etag);
  if (isBlank(etag, sent)) return undefined;
  const at = new Location(undefined, etag);
  const current = read(stored, etag);
  if (current !== undefined && identical(at, current, sent)) return undefined;
  return fieldViolation(
    at,
    "ETAG_MISMATCH",
    "the resource has changed since this etag was read; read it again",
  );
}

/**
 * NEWER_SCHEMA for each oneof that gets a case while looking unset beside unknown fields. One of those may
 * be a member, and it would win on the wire.
 */
export function newerSchemaConflicts(
  stored: RawMessage,
  edits: readonly Edit[],
  weight: Weight,
  found: Violation[] = [],
): Violation[] {
  for (const edit of edits) {
    const { at, before } = edit;
    const fillsVacancy = before === undefined && !edit.displaces && edit.weight >= weight;
    if (at.field.oneof && fillsVacancy && hasUnknownFields(stored)) {
      const problem = `cannot be set to ${at.field.desc.name}, as it may hold a member from a newer schema`;
      found.push(oneofViolation(at.parent, at.field.oneof.desc, "NEWER_SCHEMA", problem));
    }
    newerSchemaConflicts(before, edit.parts, weight, found);
  }
  return found;
}
