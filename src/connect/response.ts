import { type DescMessage, fromBinary, type Message, type Registry, toBinary } from "@bufbuild/protobuf";
import { FieldwiseError } from "../error.js";
import { messageRules } from "../resource/compile.js";
import { Location, type Parent } from "../resource/location.js";
import { INPUT_FIELDS, type Omission, omit } from "../resource/omit.js";
import type { Annotations } from "../resource/options.js";
import type { RawMessage } from "../resource/raw.js";
import type { MessageRules } from "../resource/rules.js";
import { quote } from "../text.js";

const ANY = "google.protobuf.Any";

/** Gives a response without its INPUT_ONLY fields. The result shares all that it can with the response. */
export type ResponseFilter = (schema: DescMessage, response: Message) => Message;

/** A filter that also looks inside each `Any`, and throws NOT_FOUND for one whose type `registry` lacks. */
export function createResponseFilter(registry: Registry, annotations: Annotations): ResponseFilter {
  const omission: Omission = {
    ...INPUT_FIELDS,
    search: (rules) => rules.leadingTo.inputOnlyOrAny,
    finish: (rules, message, at) => (rules.typeName === ANY ? filterAny(rules, message, at) : message),
  };

  function filterAny(anyRules: MessageRules, any: RawMessage, at: Parent): RawMessage {
    if (any.typeUrl === "" && any.value.length === 0) return any;
    const typeName: string = any.typeUrl.slice(any.typeUrl.lastIndexOf("/") + 1);
    const schema = registry.getMessage(typeName);
    if (schema === undefined) {
      const problem = `cannot check ${quote(typeName, 200)} for INPUT_ONLY fields, as the server's registry lacks that type`;
      throw new FieldwiseError("NOT_FOUND", at ? `${at.label}: ${problem}` : problem, { path: at?.path });
    }
    const rules = messageRules(schema, annotations);
    if (rules.leadingTo.inputOnlyOrAny.length === 0 && typeName !== ANY) return any;

    // Stepping into `value` makes the depth limit count an Any that directly holds another.
    const value = anyRules.writable.find(({ localName }) => localName === "value");
    const unpacked = fromBinary(schema, any.value);
    const kept = omit(rules, value && new Location(at, value), unpacked, omission);
    return kept === unpacked ? any : { ...any, value: toBinary(schema, kept as Message) };
  }

  return (schema, response) =>
    omit(messageRules(schema, annotations), undefined, response, omission) as Message;
}
