// The REQUIRED check. Nothing below an OUTPUT_ONLY field is looked at.
import type { DescField } from "@bufbuild/protobuf";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import { addViolation, type Violation } from "../../core/index.js";
import type { MaskTree } from "../../mask/index.js";
import { EACH, maskedEntries } from "../../mask/index.js";
import {
  caseOf,
  expectMessage,
  fieldViolation,
  getEntry,
  hasEntries,
  hasUnknownFields,
  isBlank,
  isEmpty,
  keysOf,
  Location,
  oneofViolation,
  type Parent,
  type RawMessage,
  type RawValue,
  read,
} from "../../message/index.js";
import { type FieldRules, fieldsOf, type MessageRules, type OneofRules } from "../../schema/index.js";

/** The unsatisfied fields of a whole message. A field that `skip` picks is neither required nor entered. */
export function missingFields(
  rules: MessageRules,
  message: RawMessage,
  skip?: (field: DescField) => boolean,
): Violation[] {
  const check = new RequiredCheck(skip);
  check.message(rules, undefined, message);
  return check.violations;
}

/** The unsatisfied fields that an update answers for: those it covers, empties, or leaves out of a new message. */
export function missingAfterUpdate(
  rules: MessageRules,
  stored: RawMessage,
  result: RawMessage,
  mask: MaskTree,
): Violation[] {
  const check = new RequiredCheck(undefined);
  check.update(rules, undefined, stored, result, mask);
  return check.violations;
}

class RequiredCheck {
  readonly violations: Violation[] = [];

  constructor(readonly skip: ((field: DescField) => boolean) | undefined) {}

  message(rules: MessageRules, at: Parent, message: RawMessage): void {
    expectMessage(rules, at, message);
    for (const member of rules.leadingTo.required) {
      if (member.kind === "oneof") {
        const field = caseOf(message, member);
        if (field !== undefined) this.#field(at, field, read(message, field));
        else if (member.required) this.#reportOneof(at, member);
      } else if (!(member.isPlain && message[member.localName])) {
        this.#field(at, member, read(message, member));
      }
    }
  }

  update(
    rules: MessageRules,
    at: Parent,
    stored: RawMessage | undefined,
    result: RawMessage | undefined,
    mask: MaskTree,
  ): void {
    if (result === undefined || rules.leadingTo.required.length === 0) return;
    if (stored === undefined || mask.children === undefined) {
      this.message(rules, at, result);
      return;
    }
    for (const [step, child] of mask.children) {
      const field = rules.fields.get(step);
      if (field === undefined || field.outputOnly) continue;
      const after = read(result, field);
      if (field.oneof !== undefined && after === undefined) this.#inactiveMember(at, field, result, mask);
      else if (child.children === undefined) this.#field(at, field, after);
      else this.#partOfField(new Location(at, field), read(stored, field), after, child);
    }
  }

  #field(parent: Parent, field: FieldRules, value: RawValue): void {
    if (field.outputOnly || this.skip?.(field.desc)) return;
    if (!isSatisfied(field, value)) this.#report(new Location(parent, field), value);
    const rules = field.message;
    if (value === undefined || rules === undefined || rules.leadingTo.required.length === 0) return;
    if (field.shape === "single") {
      this.message(rules, new Location(parent, field), value);
    } else if (field.shape === "list") {
      for (let i = 0; i < value.length; i++) this.message(rules, new Location(parent, field, i), value[i]);
    } else {
      for (const key of keysOf(value))
        this.message(rules, new Location(parent, field, key), getEntry(value, key));
    }
  }

  #partOfField(at: Location, before: RawValue, after: RawValue, mask: MaskTree): void {
    const { field } = at;
    if (after !== before && !isSatisfied(field, after)) {
      const wasInactive = field.oneof !== undefined && before === undefined;
      if (wasInactive || isSatisfied(field, before)) this.#report(at, after);
    }
    const rules = field.message;
    if (rules === undefined) return;
    const each = mask.children?.get(EACH);
    if (field.shape === "single") {
      this.update(rules, at, before, after, mask);
    } else if (field.shape === "map") {
      for (const [key, child] of maskedEntries(before, mask)) {
        this.update(rules, at.element(key), getEntry(before, key), getEntry(after, key), child);
      }
    } else if (each !== undefined) {
      for (let i = 0; i < after.length; i++) this.update(rules, at.element(i), before[i], after[i], each);
    }
  }

  /** A oneof is reported once, however many of its members the mask names. */
  #inactiveMember(at: Parent, field: FieldRules, result: RawMessage, mask: MaskTree): void {
    const { oneof } = field;
    if (!oneof?.required || caseOf(result, oneof) !== undefined) return;
    const isNamed = ({ desc, outputOnly }: FieldRules): boolean => {
      const child = mask.children?.get(desc);
      return !outputOnly && child !== undefined && child.children === undefined;
    };
    if (fieldsOf(oneof).find(isNamed) === field) this.#reportOneof(at, oneof);
  }

  #report(at: Location, value: RawValue): void {
    const { shape, type, zero } = at.field;
    const isHollow = value !== undefined && zero === undefined;
    const need =
      shape !== "single"
        ? "needs at least one entry"
        : type === "message"
          ? "needs at least one field set"
          : "cannot be empty";
    addViolation(
      this.violations,
      fieldViolation(
        at,
        "REQUIRED",
        isHollow || shape !== "single" ? `is required, and ${need}` : "is required",
      ),
    );
  }

  #reportOneof(at: Parent, oneof: OneofRules): void {
    const names = fieldsOf(oneof).flatMap((field) => (field.outputOnly ? [] : field.desc.name));
    addViolation(
      this.violations,
      oneofViolation(at, oneof.desc, "REQUIRED", `one of ${names.join(", ")} is required`),
    );
  }
}

function isSatisfied(field: FieldRules, value: RawValue): boolean {
  if (field.required === undefined) return true;
  if (field.required === "presence" || value === undefined) return value !== undefined;
  const { message } = field.desc;
  if (field.shape !== "single" || message === undefined) return !isBlank(field, value);
  if (field.type === "json") return hasEntries(value);
  return field.message === undefined || hasContent(field.message, value);
}

function hasContent({ desc, writable }: MessageRules, message: RawMessage): boolean {
  for (const field of writable) if (!isEmpty(field, read(message, field))) return true;
  // These say something just by being there.
  const isMarker = writable.length === 0 || isWrapperDesc(desc) || desc.typeName === "google.protobuf.Value";
  return isMarker || hasUnknownFields(message);
}
