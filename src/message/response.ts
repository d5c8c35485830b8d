import { FieldwiseError, quote } from "../core/index.js";
import { type MessageRules, typeNameInUrl } from "../schema/index.js";
import type { Parent } from "./location.js";
import { INPUT_FIELDS, type Omission, omit } from "./omit.js";
import { encodeDraft, fieldOf, type RawMessage, type RawValue, read, shallowCopy, write } from "./raw.js";

const RESPONSE: Omission = {
  ...INPUT_FIELDS,
  takesPlainData: true,
  finishEncoded(rules, message, at) {
    const checked = rules.payload === undefined ? message : checkPayload(rules, message, at);
    return checked.$decoded === undefined ? checked : encodeDraft(rules, checked);
  },
};

/**
 * A message, or plain data for one, without what a client may not read: INPUT_ONLY and unknown fields, also
 * inside extensions and each Any. The result shares all that it can, and is `response` itself if nothing is
 * dropped. Throws NOT_FOUND for an Any whose type is neither known nor opaque.
 */
export function filterResponse<Response extends object>(rules: MessageRules, response: Response): Response {
  return omit(rules, undefined, response as RawValue, RESPONSE) as RawValue;
}

function checkPayload(rules: MessageRules, any: RawMessage, at: Parent): RawMessage {
  const payload = rules.payload && fieldOf(any, rules.payload);
  if (payload?.message === undefined) {
    const typeName = typeNameInUrl(any.typeUrl ?? "");
    if (rules.annotations.isOpaque(typeName) || (typeName === "" && !any.value?.length)) return any;
    const problem = `cannot check ${quote(typeName, 200)} for INPUT_ONLY fields; add that type to the option registry, or its name to opaque`;
    throw new FieldwiseError("NOT_FOUND", at ? `${at.label}: ${problem}` : problem, { path: at?.path });
  }
  if (any.$decoded !== undefined || payload.message.leadingTo.inputOnly.length === 0) return any;
  // The bytes can hold a secret that decoding does not show, because a later field overwrites it.
  const rewritten = shallowCopy(rules, any);
  write(rewritten, payload, read(any, payload));
  return encodeDraft(rules, rewritten).value.length === any.value?.length ? any : rewritten;
}
