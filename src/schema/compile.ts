import { create, type DescField, type DescMessage, type DescOneof, ScalarType } from "@bufbuild/protobuf";
import { isLeaf } from "../core/index.js";
import { type Annotations, SCHEMA_ANNOTATIONS } from "./annotations.js";
import { isLegacyRequired } from "./descriptors.js";
import type { FieldBehavior } from "./field-behavior.js";
import { identifierField } from "./identity.js";
import { holdsJson, unboxedField } from "./layout.js";
import type { FieldRules, MessageRules, OneofRules, RawMessage, ValueType } from "./rules.js";
import { markTraits, NO_TRAITS } from "./traits.js";

const cache = new WeakMap<Annotations, WeakMap<DescMessage, MessageRules>>();

/** The rules of a message wherever it is not the resource itself. */
export function messageRules(desc: DescMessage, annotations: Annotations = SCHEMA_ANNOTATIONS): MessageRules {
  return cache.get(annotations)?.get(desc) ?? new Compilation(annotations).run(desc, false);
}

/** The rules of a resource's root message, the one place where identifier and etag mean something. */
export function rootRules(desc: DescMessage, annotations: Annotations): MessageRules {
  return new Compilation(annotations).run(desc, true);
}

/** Whether a field is an etag, given that it is in a resource's root. */
export function isEtag(field: DescField): boolean {
  const isText = field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES;
  return field.name === "etag" && field.fieldKind === "scalar" && isText;
}

/** Compiles one message and every message it reaches that the cache lacks. */
class Compilation {
  readonly #annotations: Annotations;
  readonly #known: WeakMap<DescMessage, MessageRules>;
  /** A work list rather than recursion: schemas are cyclic, and can be deep. */
  readonly #fresh: MessageRules[] = [];

  constructor(annotations: Annotations) {
    this.#annotations = annotations;
    this.#known = cache.get(annotations) ?? new WeakMap();
    cache.set(annotations, this.#known);
  }

  run(desc: DescMessage, isRoot: boolean): MessageRules {
    const first = isRoot ? this.#start(desc) : this.#rulesOf(desc);
    for (const rules of this.#fresh) this.#fill(rules, isRoot && rules === first);
    for (const field of this.#fresh.flatMap(({ writable }) => writable)) {
      const key = field.shape === "list" ? this.#annotations.listKeyOf(field.desc) : undefined;
      field.listKey = key && field.message?.fields.get(key);
    }
    markTraits(this.#fresh);
    return first;
  }

  #rulesOf(desc: DescMessage): MessageRules {
    const rules = this.#known.get(desc) ?? this.#start(desc);
    this.#known.set(desc, rules);
    return rules;
  }

  #start(desc: DescMessage): MessageRules {
    const empty: RawMessage = create(desc);
    const prototype: object = Object.getPrototypeOf(empty);
    const rules: MessageRules = {
      desc,
      typeName: intern(desc.typeName),
      isLeaf: isLeaf(desc),
      empty,
      prototype: prototype === Object.prototype ? undefined : prototype,
      members: [],
      fields: new Map(),
      writable: [],
      leadingTo: NO_TRAITS,
    };
    this.#fresh.push(rules);
    return rules;
  }

  #fill(rules: MessageRules, isRoot: boolean): void {
    for (const member of rules.desc.members) {
      const oneof = member.kind === "oneof" ? this.#oneof(member) : undefined;
      if (oneof !== undefined) rules.members.push(oneof);
      for (const desc of member.kind === "oneof" ? member.fields : [member]) {
        const field = this.#field(desc, rules, oneof, isRoot);
        rules.fields.set(desc, field);
        if (oneof === undefined) rules.members.push(field);
        else oneof.cases.set(field.localName, field);
      }
    }
    rules.writable = [...rules.fields.values()]
      .filter((field) => !field.outputOnly)
      .sort((a, b) => Number(a.shape === "map") - Number(b.shape === "map"));
  }

  #oneof(desc: DescOneof): OneofRules {
    const writable = desc.fields.filter((field) => !this.#has(field, "OUTPUT_ONLY"));
    const required = writable.length > 0 && writable.every((field) => this.#has(field, "REQUIRED"));
    return { kind: "oneof", desc, localName: intern(desc.localName), cases: new Map(), required };
  }

  #field(desc: DescField, parent: MessageRules, oneof: OneofRules | undefined, isRoot: boolean): FieldRules {
    // Apart from being a precondition, an etag is the server's like any OUTPUT_ONLY field.
    const outputOnly = this.#has(desc, "OUTPUT_ONLY") || (isRoot && isEtag(desc));
    const has = (behavior: FieldBehavior): boolean => !outputOnly && this.#has(desc, behavior);
    const identifier = isRoot && desc === identifierField(desc.parent, this.#annotations.behaviorsOf);
    const isAssigned = outputOnly || (isRoot && has("IDENTIFIER"));
    const mustHaveContent = !isAssigned && has("REQUIRED");
    const mustBeSet = !isAssigned && isLegacyRequired(desc);
    const type = valueType(desc);
    const shape = desc.fieldKind === "list" || desc.fieldKind === "map" ? desc.fieldKind : "single";
    const zero =
      Object.hasOwn(parent.empty, desc.localName) && !oneof ? parent.empty[desc.localName] : undefined;
    const inheritsDefault = parent.prototype !== undefined && zero === undefined;
    return {
      kind: "field",
      desc,
      localName: intern(desc.localName),
      oneof,
      shape,
      type,
      message: type === "message" && desc.message ? this.#rulesOf(desc.message) : undefined,
      zero,
      inheritsDefault,
      isPlain: type === "primitive" && shape === "single" && !inheritsDefault,
      outputOnly,
      inputOnly: has("INPUT_ONLY"),
      immutable: has("IMMUTABLE") || identifier,
      required: mustHaveContent ? "content" : mustBeSet ? "presence" : undefined,
      unordered: shape === "list" && has("UNORDERED_LIST"),
      sticky: has("INPUT_ONLY") || has("NON_EMPTY_DEFAULT") || this.#holdsOnlyOutput(desc),
      secret: has("INPUT_ONLY") || desc.proto.options?.debugRedact === true || isPackedPayload(desc),
      identifier,
      listKey: undefined,
    };
  }

  #holdsOnlyOutput(desc: DescField): boolean {
    const fields = desc.fieldKind === "message" ? desc.message.fields : [];
    return fields.length > 0 && fields.every((field) => this.#has(field, "OUTPUT_ONLY"));
  }

  #has(field: DescField, behavior: FieldBehavior): boolean {
    return this.#annotations.behaviorsOf(field).includes(behavior);
  }
}

/** Engines keep one copy of a property name, and compare and look up that copy by its address. */
function intern(name: string): string {
  return Object.keys({ [name]: true })[0] ?? name;
}

/** Nothing here can see into an Any, so it may hold a secret. */
function isPackedPayload(field: DescField): boolean {
  return field.parent.typeName === "google.protobuf.Any" && field.name === "value";
}

function valueType(field: DescField): ValueType {
  const { message, scalar } = unboxedField(field) ?? field;
  if (message === undefined) return scalarType(scalar);
  return holdsJson(field) ? "json" : "message";
}

function scalarType(scalar: ScalarType | undefined): ValueType {
  if (scalar === ScalarType.FLOAT) return "float";
  if (scalar === ScalarType.DOUBLE) return "double";
  return scalar === ScalarType.BYTES ? "bytes" : "primitive";
}
