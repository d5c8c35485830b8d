// Strings that compare by value, whatever their spelling: the formats of `google.api.field_info` (AIP-202).
import type { DescField } from "@bufbuild/protobuf";
import { isAny, typeNameInUrl } from "./descriptors.js";
import { formatNumber } from "./options.js";

/** Gives one spelling for all that have the same value. Text that is not in the format stays as it is. */
export type Normalizer = (text: string) => string;

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const IPV4 = /^\d{1,3}(\.\d{1,3}){3}$/;
const IPV6_GROUP = /^[\da-f]{1,4}$/i;

/** By their numbers in `google.api.FieldInfo.Format`: UUID4, IPV4, IPV6 and IPV4_OR_IPV6. */
const NORMALIZERS = new Map<number | undefined, Normalizer>([
  [1, (text) => (UUID.test(text) ? text.toLowerCase() : text)],
  [2, normalizeIpv4],
  [3, normalizeIpv6],
  [4, (text) => normalizeIpv6(normalizeIpv4(text))],
]);

/** The normalizer for a field's strings, if they have a format. An Any's URL counts only for the type it names. */
export function normalizerOf(field: DescField): Normalizer | undefined {
  if (isAny(field.parent) && field.name === "type_url") return typeNameInUrl;
  return NORMALIZERS.get(formatNumber(field));
}

function octetsOf(text: string): number[] | undefined {
  const octets = IPV4.test(text) ? text.split(".").map(Number) : undefined;
  return octets?.every((octet) => octet <= 255) ? octets : undefined;
}

function normalizeIpv4(text: string): string {
  return octetsOf(text)?.join(".") ?? text;
}

function normalizeIpv6(text: string): string {
  // The last two groups may be written as an IPv4 address.
  const tail = text.lastIndexOf(":") + 1;
  const hex = octetsOf(text.slice(tail))
    ?.map((octet) => octet.toString(16).padStart(2, "0"))
    .join("");
  const spelled = hex === undefined ? text : `${text.slice(0, tail)}${hex.slice(0, 4)}:${hex.slice(4)}`;
  const [head = [], rest, ...extra] = spelled
    .split("::", 3)
    .map((half) => (half === "" ? [] : half.split(":", 9)));
  const missing = 8 - head.length - (rest?.length ?? 0);
  if (extra.length > 0 || (rest === undefined ? missing !== 0 : missing < 1)) return text;
  const groups = [...head, ...Array<string>(missing).fill("0"), ...(rest ?? [])];
  return groups.every((group) => IPV6_GROUP.test(group))
    ? groups.map((group) => group.toLowerCase().padStart(4, "0")).join(":")
    : text;
}
