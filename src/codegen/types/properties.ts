// The properties in which a generated type differs from the protobuf-es type that it narrows.
import { ScalarType } from "@bufbuild/protobuf";
import {
  type FieldRules,
  fieldsOf,
  isLong,
  type MemberRules,
  type MessageRules,
  type OneofRules,
} from "../../schema/index.js";
import { keyOf, literal } from "../source.js";
import { isOptional, type Variant } from "./variants.js";

/** How the type that is being written refers to others. Each function returns source text. */
export interface References {
  /** The protobuf-es type that it narrows. */
  base(): string;
  /** The same variant of another message, or undefined if that is no different from the base type. */
  variantOf(message: MessageRules): string | undefined;
  /** One of TypeScript's utility types. */
  utility(name: string): string;
}

/** The lines that declare a member's property. None if the base type's will do. */
export function narrowedProperty(member: MemberRules, variant: Variant, to: References): string[] {
  const wasOptional = variant.isInit || isOptional(member);
  const isRequired = variant.requires(member);
  const baseType = (): string => `${to.base()}[${literal(member.localName)}]`;
  let type: string | undefined;
  if (member.kind === "oneof") type = oneofType(member, variant, to, baseType);
  // A message has a property for each scalar, list and map. Without it, the type would not pass for a message.
  else if (variant.drops(member)) type = "never";
  else type = fieldType(member, variant, to);
  if (isRequired) type ??= `${to.utility("NonNullable")}<${baseType()}>`;
  if (type === undefined) return [];
  const declaration = `${keyOf(member)}${wasOptional && !isRequired ? "?" : ""}: ${type};`;
  // The compiler lets a program read a `never`, but editors and linters point out a deprecated property.
  const behavior = variant.isInit ? "OUTPUT_ONLY" : "INPUT_ONLY";
  return type === "never" ? [`/** @deprecated The field is ${behavior}. */`, declaration] : [declaration];
}

function fieldType(field: FieldRules, variant: Variant, to: References): string | undefined {
  const { desc, message } = field;
  const value = message && variant.enters(field) ? to.variantOf(message) : undefined;
  if (value === undefined) return undefined;
  if (desc.fieldKind !== "map") return desc.fieldKind === "list" ? `${value}[]` : value;
  const isText = desc.mapKey === ScalarType.STRING || desc.mapKey === ScalarType.BOOL || isLong(desc.mapKey);
  return `{ [key: ${isText ? "string" : "number"}]: ${value} }`;
}

function oneofType(
  oneof: OneofRules,
  variant: Variant,
  to: References,
  baseType: () => string,
): string | undefined {
  const members = fieldsOf(oneof);
  const narrowed: string[] = [];
  const kept: string[] = [];
  for (const field of members.filter((member) => !variant.drops(member))) {
    const value = fieldType(field, variant, to);
    if (value === undefined) kept.push(literal(field.localName));
    else narrowed.push(`{ case: ${literal(field.localName)}; value: ${value} }`);
  }
  if (!variant.requires(oneof)) {
    if (kept.length === members.length) return undefined;
    kept.push("undefined");
  }
  if (kept.length > 0)
    narrowed.push(`${to.utility("Extract")}<${baseType()}, { case: ${kept.join(" | ")} }>`);
  return narrowed.join(" | ");
}
