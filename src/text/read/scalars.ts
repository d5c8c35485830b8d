// What a typed scalar means, given the type that the schema asks for.
import { type DescEnum, ScalarType } from "@bufbuild/protobuf";
import type { ScalarValue } from "@bufbuild/protobuf/reflect";
import { integerRange } from "../../schema/index.js";
import { advice } from "../suggest.js";
import {
  type Entry,
  expected,
  fail,
  isBare,
  isNull,
  isScalar,
  type Node,
  type Scalar,
  show,
} from "../syntax/node.js";

const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$/;
const HEX_OR_OCTAL = /^0(?:x[0-9a-fA-F]{1,32}|o[0-7]{1,32})$/;
const INFINITY = /^(?:[-+]?)(?:Infinity|\.inf|\.Inf|\.INF)$/;
const NAN = /^(?:NaN|\.nan|\.NaN|\.NAN)$/;
/** More than any 64-bit number has, and few enough that `1e999999999` costs nothing. */
const MAX_DIGITS = 21;

/** Reads a scalar of any protobuf type. */
export function readScalar(type: ScalarType, node: Node): ScalarValue {
  switch (type) {
    case ScalarType.STRING:
      return readString(node);
    case ScalarType.BOOL:
      return readBool(node);
    case ScalarType.BYTES:
      return readBytes(node);
    case ScalarType.DOUBLE:
    case ScalarType.FLOAT:
      return readFloat(node, type);
    case ScalarType.INT32:
    case ScalarType.SINT32:
    case ScalarType.SFIXED32:
    case ScalarType.UINT32:
    case ScalarType.FIXED32:
      return Number(readInteger(node, type));
    default:
      return readInteger(node, type);
  }
}

/** Reads an enum by number or by name, in any case that leaves no doubt. */
export function readEnum(desc: DescEnum, node: Node): number {
  if (desc.typeName === "google.protobuf.NullValue" && isNull(node)) return 0;
  if (!isScalar(node) || isBare(node)) expected(`a value of ${desc.name}`, node);
  const exact = desc.values.find(({ name, jsonName }) => name === node.text || jsonName === node.text);
  if (exact) return exact.number;
  if (DECIMAL.test(node.text)) {
    const number = Number(readScalar(ScalarType.INT32, node));
    if (desc.open || number in desc.value) return number;
  }
  const upper = node.text.toUpperCase();
  const [match, rival] = desc.values.filter(({ name }) => name.toUpperCase() === upper);
  if (match && !rival) return match.number;
  const names = desc.values.map(({ name }) => name);
  return fail(node, `${show(node)} is not a value of ${desc.name}${advice(node.text, names)}`);
}

/** Reads an entry's key as a map key. */
export function readMapKey(type: ScalarType, { key, offset }: Entry): string | number | bigint | boolean {
  const kind = type === ScalarType.STRING ? "string" : "plain";
  return readScalar(type, { kind, offset, text: key }) as Exclude<ScalarValue, Uint8Array>;
}

/** With no schema to say more, an unquoted scalar means what YAML 1.2 says. */
export function readUntyped(node: Scalar): string | number | boolean | null {
  const { kind, text } = node;
  if (kind === "string") return readString(node);
  if (isNull(node)) return null;
  if (/^(?:true|True|TRUE|false|False|FALSE)$/.test(text)) return readBool(node);
  if (/^[-+]?0\d+$/.test(text))
    fail(node, `${show(node)} would lose its leading zero; quote it, or drop the zero`);
  const isNumber = DECIMAL.test(text) || HEX_OR_OCTAL.test(text) || /^[-+]?\.(?:inf|nan)$/i.test(text);
  return isNumber ? readFloat(node, ScalarType.DOUBLE) : readString(node);
}

/** Reads text. Unquoted YAML stays as it was typed. */
export function readString(node: Node): string {
  if (!isScalar(node)) expected("a string", node);
  if (node.kind === "literal" || isNull(node)) {
    const remedy = isBare(node)
      ? 'write "" for an empty one, and quote text that starts with #'
      : "put it in quotes";
    fail(node, `expected a string, got ${show(node)}; ${remedy}`);
  }
  if (/\p{Cs}/u.test(node.text))
    fail(node, `${show(node)} holds half a surrogate pair, which UTF-8 cannot encode`);
  return node.text;
}

function readBool(node: Node): boolean {
  if (node.kind === "plain" || node.kind === "literal") {
    if (/^(?:true|yes|on)$/i.test(node.text)) return true;
    if (/^(?:false|no|off)$/i.test(node.text)) return false;
  }
  return expected(node.kind === "string" ? "true or false without quotes" : "true or false", node);
}

function readBytes(node: Node): Uint8Array {
  const text = readString(node)
    .replace(/\n/g, "")
    .replace(/={1,2}$/, "");
  // Buffer skips what is not base64, so check first.
  if (/[^\w+/-]/.test(text) || text.length % 4 === 1) expected("base64", node);
  return new Uint8Array(Buffer.from(text, "base64"));
}

/** The text of a number, unless YAML's versions disagree on its value. */
function numberText(node: Node, what: string): string {
  if (!isScalar(node)) expected(what, node);
  if (node.kind !== "plain") return node.text;
  if (/^[-+]?0+(?:[1-9]\d+|[89])$/.test(node.text)) {
    fail(
      node,
      `${show(node)} is ambiguous: YAML 1.1 reads a leading zero as octal; drop the zero, or write 0o for octal`,
    );
  }
  return HEX_OR_OCTAL.test(node.text) ? BigInt(node.text).toString() : node.text;
}

function readInteger(node: Node, type: ScalarType): bigint {
  const [min, max] = integerRange(type);
  const text = numberText(node, "an integer");
  const value = /^-?\d{1,20}$/.test(text) ? BigInt(text) : wholeNumber(text);
  if (value === undefined) expected("an integer", node);
  if (value < min || value > max) fail(node, `${show(node)} is out of range, which is ${min} to ${max}`);
  return value;
}

/** The exact value of a spelling such as `1.5e3`, if it is whole. One that is far too large comes out too large. */
function wholeNumber(text: string): bigint | undefined {
  const [, sign, whole, fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return 0n;
  const length = digits.length - fraction.length + Number(exponent);
  if (length <= 0 || /[1-9]/.test(digits.slice(length))) return undefined;
  const kept = Math.min(length, MAX_DIGITS);
  return BigInt(sign + digits.slice(0, kept).padEnd(kept, "0"));
}

function readFloat(node: Node, type: ScalarType.FLOAT | ScalarType.DOUBLE): number {
  const text = numberText(node, "a number");
  if (!DECIMAL.test(text)) {
    if (INFINITY.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
    return NAN.test(text) ? Number.NaN : expected("a number", node);
  }
  const value = Number(text);
  const [held, name] = type === ScalarType.FLOAT ? [Math.fround(value), "float"] : [value, "double"];
  if (!Number.isFinite(held) || (held === 0 && /^[^eE]*[1-9]/.test(text))) {
    fail(node, `${show(node)} is out of range for a ${name}`);
  }
  // Fractions are always approximate. Someone who spells out a long integer means every digit.
  if (
    !Number.isSafeInteger(value) &&
    /^-?\d+$/.test(text) &&
    String(value) !== text &&
    BigInt(value) !== BigInt(text)
  ) {
    fail(node, `${show(node)} does not fit a ${name}, which would round it`);
  }
  return value;
}
