// What each generated type makes of a field's behaviors. They follow `prepareCreate` and `prepareResponse`.
import {
  type FieldRules,
  fieldsOf,
  type MemberRules,
  type MessageRules,
  patchFields,
  propagateUp,
  rootRules,
  SCHEMA_ANNOTATIONS,
} from "../../schema/index.js";

/** One of the types that every message gets. */
export interface Variant {
  /** The end of the type's name. */
  readonly suffix: string;
  /** Its doc comment, after the message's name. */
  readonly doc: string;
  /** Whether it narrows the object that `create` takes, rather than the message. */
  readonly isInit: boolean;
  /** The global interface in which a resource's methods look the type up, if one of them returns it. */
  readonly table?: string;
  drops(field: FieldRules): boolean;
  /** Whether a member has to be set, where the base type lets it be unset. */
  requires(member: MemberRules): boolean;
  /** Whether the messages in a field are of this variant too. */
  enters(field: FieldRules): boolean;
}

const INPUT: Variant = {
  suffix: "Input",
  doc: "as a client writes it: with its REQUIRED fields, and no OUTPUT_ONLY ones",
  isInit: true,
  drops: (field) => field.outputOnly,
  // A request is not a resource, so nothing is dropped from it: a Delete may require an etag.
  requires: (member) =>
    member.desc.parent.name.endsWith("Request") ? Boolean(member.required) : isRequiredOnCreate(member),
  enters: (field) => !isPatch(field),
};

const CHECKED: Variant = {
  suffix: "Checked",
  doc: "as `prepareCreate` returns it: its REQUIRED fields are set",
  isInit: false,
  table: "FieldwiseCheckedTypes",
  // The server goes on to fill in the OUTPUT_ONLY fields.
  drops: () => false,
  requires: (member) => (member.kind === "oneof" || isOptional(member)) && isRequiredOnCreate(member),
  enters: (field) => !field.outputOnly && !isPatch(field),
};

const OUTPUT: Variant = {
  suffix: "Output",
  doc: "as `prepareResponse` returns it: with no INPUT_ONLY fields",
  isInit: false,
  table: "FieldwiseOutputTypes",
  drops: (field) => field.inputOnly,
  // Old data and read masks leave REQUIRED fields unset.
  requires: () => false,
  enters: () => true,
};

export const VARIANTS: readonly Variant[] = [INPUT, CHECKED, OUTPUT];

/** Of the messages that `roots` can hold, those that the variant says something about, at any depth. */
export function affectedMessages(variant: Variant, roots: Iterable<MessageRules>): Set<MessageRules> {
  const entered = ({ members }: MessageRules): MessageRules[] =>
    members
      .flatMap(fieldsOf)
      .flatMap((field) => (field.message && variant.enters(field) ? field.message : []));
  const narrowedMember = ({ members }: MessageRules): MemberRules | undefined =>
    members.find((member) => variant.requires(member) || fieldsOf(member).some(variant.drops));
  return new Set(propagateUp(roots, entered, narrowedMember).keys());
}

/** Whether protoc-gen-es declares the property with a `?`. */
export function isOptional({ desc }: MemberRules): boolean {
  return desc.kind === "field" && (desc.fieldKind === "message" || desc.proto.proto3Optional);
}

/** Any message may be the root of a create, which drops its IDENTIFIER and etag rather than require them. */
function isRequiredOnCreate(member: MemberRules): boolean {
  if (!member.required) return false;
  if (member.kind === "oneof") return true;
  return rootRules(member.desc.parent, SCHEMA_ANNOTATIONS).fields.get(member.desc)?.required !== undefined;
}

/** The resource in an update request holds only the fields to change, and may be one that was just read. */
function isPatch({ desc }: FieldRules): boolean {
  return patchFields(desc.parent).includes(desc);
}
