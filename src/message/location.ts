import { ScalarType } from "@bufbuild/protobuf";
import { pathToString } from "@bufbuild/protobuf/reflect";
import type { Violation, ViolationReason } from "../core/index.js";
import { FieldwiseError, MAX_DEPTH, printable, quote, shorten } from "../core/index.js";
import type { FieldRules, MessageRules } from "../schema/index.js";
import type { RawValue } from "./raw.js";

/** Where a message stands: in a field, or (undefined) at the root. */
export type Parent = Location | undefined;

/** A field, or one element of it, within a resource. Cheap to make: text is built only when it is asked for. */
export class Location {
  // Declared only: class fields would be initialized twice, and every walk makes one of these per message.
  declare readonly parent: Parent;
  declare readonly field: FieldRules;
  /** A list index or a map key. */
  declare readonly subscript: number | string | undefined;
  /** How deep a message would be that stood here. The root is 1. */
  declare readonly depth: number;
  /** The root's field that this is or lies in. It stands for one walk of that field. */
  declare readonly top: Location;
  /** Kept, so that the texts of many violations share what they have in common. */
  declare private text: { readonly path: string; readonly label: string } | undefined;

  constructor(parent: Parent, field: FieldRules, subscript?: number | string, top = parent?.top) {
    this.parent = parent;
    this.field = field;
    this.subscript = subscript;
    this.depth = (parent?.depth ?? 1) + 1;
    this.top = top ?? this;
    this.text = undefined;
  }

  /** One element of the list or map that stands here. */
  element(subscript: number | string): Location {
    return new Location(this.parent, this.field, subscript, this.top);
  }

  /** As in `slots[1].labels["env"]`. */
  get path(): string {
    return this.spell().path;
  }

  /** The path for people to read: printable, with long keys cut short. */
  get label(): string {
    return this.spell().label;
  }

  /** The part of the label that leads here from `outer`, which is this or a list or map around it. */
  labelFrom(outer: Location): string {
    const brackets = printable(this.brackets(shorten));
    if (this.depth > outer.depth) return join(this.parent?.labelFrom(outer), this.field.desc.name) + brackets;
    return brackets;
  }

  /** Whether this field, or one around it, is IMMUTABLE or secret. */
  isWithin(flag: "immutable" | "secret"): boolean {
    return this.field[flag] || (this.parent?.isWithin(flag) ?? false);
  }

  private spell(): { readonly path: string; readonly label: string } {
    const { name } = this.field.desc;
    this.text ??= {
      path: join(this.parent?.path, name) + this.brackets((key) => key),
      label: join(this.parent?.label, name) + printable(this.brackets(shorten)),
    };
    return this.text;
  }

  private brackets(convert: (key: string) => string): string {
    const { subscript, field } = this;
    if (subscript === undefined) return "";
    const isText = field.desc.fieldKind === "map" && field.desc.mapKey === ScalarType.STRING;
    return isText ? pathToString([{ kind: "map_sub", key: convert(String(subscript)) }]) : `[${subscript}]`;
  }
}

/** A violation at a field. */
export function fieldViolation(at: Location, reason: ViolationReason, problem: string): Violation {
  return { path: at.path, reason, message: `${at.label}: ${problem}` };
}

/** A violation at a oneof of the message that stands at `at`. */
export function oneofViolation(
  at: Parent,
  name: string,
  reason: ViolationReason,
  problem: string,
): Violation {
  return { path: join(at?.path, name), reason, message: `${join(at?.label, name)}: ${problem}` };
}

/** Every walk calls this on entering a message, which is what ends a cycle. */
export function expectMessage(rules: MessageRules, at: Parent, value: RawValue): void {
  if (at !== undefined && at.depth > MAX_DEPTH) throw tooDeep(at);
  if (value?.$typeName !== rules.typeName) throw wrongType(rules, at, value);
}

/** Refuses a message, or a level of a Struct, that stands deeper than the limit. */
export function expectDepth(at: Location, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep(at);
}

function tooDeep(at: Location): FieldwiseError {
  const message = `${shorten(at.label)}: nests deeper than ${MAX_DEPTH} levels, or contains itself`;
  return new FieldwiseError("LIMIT_EXCEEDED", message, { path: at.path });
}

function wrongType(rules: MessageRules, at: Parent, value: RawValue): FieldwiseError {
  const found =
    typeof value?.$typeName === "string"
      ? quote(value.$typeName, 200)
      : "something that is not a message; make one with create() or fromJson()";
  const message = `${at ? `${at.label}: ` : ""}expected ${rules.typeName}, got ${found}`;
  return new FieldwiseError("INVALID_VALUE", message, { path: at?.path });
}

function join(parent: string | undefined, name: string): string {
  return parent === undefined ? name : `${parent}.${name}`;
}
