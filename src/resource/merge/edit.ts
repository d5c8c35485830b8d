import type { Location, RawValue } from "../../message/index.js";
import { type Omission, omitWithin } from "../../message/index.js";

const SECRETS: Omission = { search: (rules) => rules.leadingTo.secret, drops: (field) => field.secret };

/** How much an edit matters, in rising order. */
export enum Weight {
  /** The values are equal, though not alike: an UNORDERED_LIST in another order, say. */
  Cosmetic,
  /** An empty INPUT_ONLY field is set. A server sees a change there; a client cannot tell. */
  Unverifiable,
  Real,
}

/**
 * What an update does to one field or element. The merge is the only walk that decides this; the IMMUTABLE
 * check and the plan read its edits. Where there is no edit, the result keeps what is stored.
 */
export interface Edit {
  readonly at: Location;
  /** Undefined where something is added. */
  readonly before: RawValue;
  /** Undefined where something is removed. A draft, made of parts of both arguments. */
  readonly after: RawValue;
  /** That of the heaviest part, unless the parts cancel out. */
  readonly weight: Weight;
  /** The edits within a surviving message, a map, or a list of messages. */
  readonly parts: readonly Edit[];
  /** For a oneof's new member: the removal of the old one. */
  readonly displaces: Edit | undefined;
  /** For a list whose order matters: whether surviving elements change places. */
  readonly reorders: boolean;
}

/** The parts of an edit that has none. */
export const NO_EDITS: readonly Edit[] = [];

/** An edit that swaps one value for another. */
export function replacement(at: Location, before: RawValue, after: RawValue, weight = Weight.Real): Edit {
  return { at, before, after, weight, parts: NO_EDITS, displaces: undefined, reorders: false };
}

/** An edit that consists of others. */
export function composite(at: Location, before: RawValue, after: RawValue, parts: readonly Edit[]): Edit {
  const weight = parts.reduce((most, part) => Math.max(most, part.weight), Weight.Cosmetic);
  return { at, before, after, weight, parts, displaces: undefined, reorders: false };
}

/** Whether an edit is of a whole list or map, rather than of one value. */
export function isCollection({ at }: Edit): boolean {
  return at.field.shape !== "single" && at.subscript === undefined;
}

/** Whether an edit is described by its parts. A leaf is one value, whatever fields it has. */
export function isDivisible(edit: Edit): boolean {
  return edit.parts.length > 0 && (isCollection(edit) || edit.at.field.message?.isLeaf === false);
}

/** Whether either side of an edit is a secret, holds one, or is part of one. */
export function isSecret({ at, before, after }: Edit): boolean {
  const holdsSecret = (value: RawValue): boolean =>
    value !== undefined && omitWithin(at, value, SECRETS) !== value;
  return at.isWithin("secret") || holdsSecret(before) || holdsSecret(after);
}
