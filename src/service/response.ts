import { type DescMessage, fromBinary, type Message, type Registry } from "@bufbuild/protobuf";
import { AnySchema } from "@bufbuild/protobuf/wkt";
import { FieldwiseError, quote } from "../core/index.js";
import type { RawMessage } from "../message/index.js";
import { expectDepth, INPUT_FIELDS, Location, type Omission, omit, type Parent } from "../message/index.js";
import type { Annotations } from "../schema/index.js";
import {
  type FieldRules,
  fieldsOf,
  type MessageRules,
  messageRules,
  typeNameInUrl,
} from "../schema/index.js";
import { type Editor, type EditorOf, rewrite } from "./rewrite.js";

const ANY = AnySchema.typeName;
/** The number of `value`, both in an Any and in a map's entry. */
const VALUE = 2;

/** Gives a response without its INPUT_ONLY fields. The result shares all that it can with the response. */
export type ResponseFilter = (schema: DescMessage, response: Message) => Message;

/**
 * A filter that also looks inside each `Any`, and throws NOT_FOUND for one whose type `registry` lacks. There
 * it works on the bytes, which is faster than decoding, and also finds a value that a later field overwrites.
 */
export function createResponseFilter(registry: Registry, annotations: Annotations): ResponseFilter {
  const anyValue = messageRules(AnySchema, annotations).fields.get(AnySchema.field.value);
  const searched = new Map<MessageRules, ReadonlyMap<number, FieldRules>>();
  const omission: Omission = {
    ...INPUT_FIELDS,
    search: (rules) => rules.leadingTo.inputOnlyOrAny,
    finish(rules, message, at) {
      const editorOf = rules.typeName === ANY ? contents(message, at) : undefined;
      return editorOf ? withValue(message, rewrite(message.value, editorOf(message.value))) : message;
    },
  };

  /** How to edit what an Any holds. Undefined if its type has nothing to drop. */
  function contents({ typeUrl, value }: RawMessage, at: Parent): EditorOf | undefined {
    if (typeUrl === "" && value.length === 0) return undefined;
    const typeName = typeNameInUrl(typeUrl);
    const schema = registry.getMessage(typeName);
    if (schema === undefined) {
      const problem = `cannot check ${quote(typeName, 200)} for INPUT_ONLY fields, as the server's registry lacks that type`;
      throw new FieldwiseError("NOT_FOUND", at ? `${at.label}: ${problem}` : problem, { path: at?.path });
    }
    // Stepping into `value` makes the depth limit count an Any that directly holds another.
    return packed(messageRules(schema, annotations), anyValue && new Location(at, anyValue));
  }

  /** The same for an encoded message of a known type. */
  function packed(rules: MessageRules, at: Parent): EditorOf | undefined {
    if (at !== undefined) expectDepth(at, at.depth);
    if (rules.typeName === ANY) return (bytes) => inValue(contents(fromBinary(AnySchema, bytes), at));
    const fields = searchedIn(rules);
    if (fields.size === 0) return undefined;
    return () => (number) => {
      const field = fields.get(number);
      if (field?.inputOnly) return "drop";
      const editorOf = field?.message && packed(field.message, new Location(at, field));
      return field?.shape === "map" ? () => inValue(editorOf) : editorOf;
    };
  }

  /** The fields to drop or to look into, by number. */
  function searchedIn(rules: MessageRules): ReadonlyMap<number, FieldRules> {
    let fields = searched.get(rules);
    if (fields === undefined) {
      fields = new Map(
        rules.leadingTo.inputOnlyOrAny.flatMap(fieldsOf).map((field) => [field.desc.number, field]),
      );
      searched.set(rules, fields);
    }
    return fields;
  }

  return (schema, response) =>
    omit(messageRules(schema, annotations), undefined, response, omission) as Message;
}

function inValue(editorOf: EditorOf | undefined): Editor {
  return (number) => (number === VALUE ? editorOf : undefined);
}

function withValue(any: RawMessage, value: Uint8Array): RawMessage {
  return value === any.value ? any : { ...any, value };
}
