// What a partial document says, as one tree. The patch, its mask and the overlay on a live resource all read it.
import type { Message } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";
import {
  asObject,
  expectDepth,
  expectMessage,
  fieldOf,
  isEmpty,
  Location,
  type Parent,
  type RawMessage,
  type RawValue,
  read,
} from "../../message/index.js";
import { type FieldRules, fieldsOf, type MessageRules } from "../../schema/index.js";
import { labelOf, type PathTree } from "./path-tree.js";

/**
 * A document that means only what it mentions. A message cannot tell `false` from "not said", so a reader
 * notes beside it what the document emptied. A binary file has no way to say that, and empties nothing.
 */
export interface PartialDocument {
  /** The values that the document gives. A `null` in a Struct or for a Value stays in here. */
  readonly message: Message;
  /**
   * Each field or map key that the document names and `message` does not show: those given as `null`, `[]`,
   * or a zero without explicit presence. A map given as `{}` is not among them, since it merges.
   * One that is set may be listed too. Within an Any, a path goes straight on with the fields of the packed type.
   */
  readonly emptied: PathTree;
}

/** What a document says about one field, element or key. */
export type Mention = ValueMention | MessageMention | EntriesMention | ElementsMention;

/** A value that replaces the old one. Undefined clears it. */
interface ValueMention {
  readonly kind: "value";
  readonly value: RawValue;
}

/** A message, which merges field by field. */
export interface MessageMention {
  readonly kind: "message";
  readonly rules: MessageRules;
  readonly message: RawMessage;
  readonly fields: ReadonlyMap<FieldRules, Mention>;
}

/** A map or an object in a Struct, which merges key by key. */
export interface EntriesMention {
  readonly kind: "entries";
  readonly entries: ReadonlyMap<string, Mention>;
}

/** A list of messages, each of which may be partial too. */
export interface ElementsMention {
  readonly kind: "elements";
  readonly elements: readonly MessageMention[];
}

const CLEARED: ValueMention = { kind: "value", value: undefined };

/** What a partial document mentions, for laying it over a live resource. */
export function mentionsIn(rules: MessageRules, document: PartialDocument): MessageMention {
  return new MentionReader("overlay").message(rules, undefined, document.message, document.emptied);
}

/** The same as far as a mask can say it: lists and leaves are single values. */
export function maskableMentionsIn(rules: MessageRules, document: PartialDocument): MessageMention {
  return new MentionReader("mask").message(rules, undefined, document.message, document.emptied);
}

/** What a whole message sets. There, a null in a Struct is a value like any other. */
export function valuesIn(rules: MessageRules, message: RawMessage): MessageMention {
  return new MentionReader("whole").message(rules, undefined, message, undefined);
}

/** The same for a field's value. */
export function valuesAt(at: Location, value: RawValue): Mention {
  return new MentionReader("whole").field(at, value, undefined);
}

/** Whether a document says anything at a path, or about a oneof on it. It never mentions an element that it drops. */
export function isMentioned(mention: Mention | undefined, [step, ...rest]: Path): boolean {
  if (mention === undefined || step === undefined) return mention !== undefined;
  switch (mention.kind) {
    case "value":
      return true;
    case "entries":
      return isMentioned(mention.entries.get(String(labelOf(step))), rest);
    case "elements":
      return rest.length > 0 && isMentioned(mention.elements[Number(labelOf(step))], rest);
    case "message": {
      const field = mention.rules.byNumber.get(Number(labelOf(step)));
      const members = field === undefined ? [] : fieldsOf(field.oneof ?? field);
      return members.some((member) => isMentioned(mention.fields.get(member), member === field ? rest : []));
    }
  }
}

class MentionReader {
  constructor(readonly purpose: "overlay" | "mask" | "whole") {}

  message(
    rules: MessageRules,
    at: Parent,
    message: RawMessage,
    emptied: PathTree | undefined,
  ): MessageMention {
    expectMessage(rules, at, message);
    const fields = new Map<FieldRules, Mention>();
    for (const declared of rules.fields.values()) {
      const field = fieldOf(message, declared) ?? declared;
      const value = read(message, field);
      // A path goes through an Any without a step of its own.
      const within = rules.payload
        ? field === declared
          ? undefined
          : emptied
        : emptied?.get(field.desc.number);
      if (!isEmpty(field, value) || within?.size) {
        fields.set(field, this.field(new Location(at, field), value, within));
      } else if (within !== undefined) {
        fields.set(field, CLEARED);
      }
    }
    return { kind: "message", rules, message, fields };
  }

  field(at: Location, value: RawValue, emptied: PathTree | undefined): Mention {
    const { shape, message } = at.field;
    if (shape === "single") return this.#single(at, value, emptied);
    if (shape === "list") {
      const isLeaf = message === undefined || (message.isLeaf && message.payload === undefined);
      if (isLeaf || this.purpose === "mask") return { kind: "value", value };
      const elements = value.map((element: RawMessage, index: number) =>
        this.message(message, at.element(index), element, emptied?.get(index)),
      );
      return { kind: "elements", elements };
    }
    const entries = new Map<string, Mention>();
    for (const key of Object.keys(value)) {
      entries.set(key, this.#single(at.element(key), value[key], emptied?.get(key)));
    }
    for (const key of emptied?.keys() ?? []) if (!entries.has(String(key))) entries.set(String(key), CLEARED);
    return { kind: "entries", entries };
  }

  #single(at: Location, value: RawValue, emptied: PathTree | undefined): Mention {
    const { type, message } = at.field;
    if (type === "json") return this.#json(at, value, at.depth);
    if (message === undefined) return { kind: "value", value };
    const valueKind = message.typeName === "google.protobuf.Value" ? value.kind.case : undefined;
    if (valueKind === "nullValue" && this.purpose !== "whole") return CLEARED;
    const isObject =
      valueKind === "structValue" ||
      message.typeName === "google.protobuf.Struct" ||
      message.payload !== undefined;
    const merges = !message.isLeaf || (isObject && this.purpose !== "mask");
    return merges ? this.message(message, at, value, emptied) : { kind: "value", value };
  }

  #json(at: Location, json: RawValue, depth: number): Mention {
    if (json === null && this.purpose !== "whole") return CLEARED;
    if (asObject(json) === undefined) return { kind: "value", value: json };
    expectDepth(at, depth);
    const entries = new Map(Object.keys(json).map((key) => [key, this.#json(at, json[key], depth + 1)]));
    return { kind: "entries", entries };
  }
}
