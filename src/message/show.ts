// Values as violations and plans give them out.
import { toJsonString } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import { printable, quote, shorten } from "../core/index.js";
import type { FieldRules, MessageRules } from "../schema/index.js";
import { copyValue } from "./copy.js";
import type { Location } from "./location.js";
import { omitWithin, SECRETS } from "./omit.js";
import { fieldOf, isEmpty, type RawMessage, type RawValue, read } from "./raw.js";

const MAX_LENGTH = 80;

/** A copy of whatever stands at `at`, without the secrets and unknown fields in it. */
export function redact(at: Location, value: RawValue): RawValue {
  return copyValue(at, omitWithin(at, value, SECRETS));
}

/** A short, printable form of whatever stands at `at`, without the secrets in it. */
export function show(at: Location, value: RawValue): string {
  if (value === undefined) return "unset";
  const plain = redact(at, value);
  const text = at.subscript === undefined ? fieldText(at.field, plain) : valueText(at.field, plain);
  return printable(shorten(text, MAX_LENGTH));
}

function fieldText(field: FieldRules, value: RawValue): string {
  if (field.shape === "single") return valueText(field, value);
  if (field.shape === "list") return `[${some(value, (element) => valueText(field, element))}]`;
  return `{${some(Object.keys(value), (key) => `${quote(key)}: ${valueText(field, value[key])}`)}}`;
}

function valueText({ desc, type, message }: FieldRules, value: RawValue): string {
  if (message !== undefined) return messageText(message, value);
  if (type === "json") return JSON.stringify(value);
  if (type === "bytes") return quote(base64Encode(value.subarray(0, MAX_LENGTH)));
  return desc.enum?.value[value]?.name ?? (typeof value === "string" ? quote(value) : String(value));
}

function messageText(rules: MessageRules, message: RawMessage): string {
  try {
    if (rules.isLeaf && rules.payload === undefined) return toJsonString(rules.desc, message);
  } catch {
    // A value such as the year 10000 has no JSON form, but it does have fields.
  }
  const payload = rules.payload && fieldOf(message, rules.payload);
  if (payload?.message)
    return `${payload.message.desc.name} ${messageText(payload.message, read(message, payload))}`;
  const present = rules.writable.filter((field) => !isEmpty(field, read(message, field)));
  return `{${some(present, (field) => `${field.desc.name}: ${fieldText(field, read(message, field))}`)}}`;
}

/** Joins the texts of as many items as can be shown. */
function some<T>(items: readonly T[], text: (item: T) => string): string {
  let joined = "";
  for (const item of items) {
    if (joined.length > MAX_LENGTH) break;
    joined += (joined && ", ") + text(item);
  }
  return joined;
}
