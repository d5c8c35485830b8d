// What a scalar means, given the type that the schema asks for: JSON's strict conversions, plus YAML's spellings.
import { type DescEnum, ScalarType } from "@bufbuild/protobuf";
import type { ScalarValue } from "@bufbuild/protobuf/reflect";
import {
  enumNumbers,
  fitsEnum,
  isDecimal,
  parseBase64,
  parseFloating,
  parseInteger,
} from "../../json/index.js";
import {
  accepted,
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

const HEX_OR_OCTAL = /^0(?:x[0-9a-fA-F]{1,32}|o[0-7]{1,32})$/;
const INFINITY = /^([-+]?)(?:Infinity|\.inf|\.Inf|\.INF)$/;
const NAN = /^\.(?:nan|NaN|NAN)$/;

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

/** Reads an enum by number or by name, in any case that leaves no doubt. Undefined if the enum has no such value. */
export function readEnum(desc: DescEnum, node: Node): number | undefined {
  if (desc.typeName === "google.protobuf.NullValue" && isNull(node)) return 0;
  if (!isScalar(node) || isBare(node)) expected(`a value of ${desc.name}`, node);
  const exact = enumNumbers(desc).get(node.text);
  if (exact !== undefined) return exact;
  if (isDecimal(node.text)) {
    const number = Number(readInteger(node, ScalarType.INT32));
    return fitsEnum(desc, number) ? number : undefined;
  }
  if (node.kind === "literal") expected(`a value of ${desc.name}`, node);
  const upper = node.text.toUpperCase();
  const [match, rival] = desc.values.filter(({ name }) => name.toUpperCase() === upper);
  return rival ? undefined : match?.number;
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
  const isNumber = isDecimal(text) || HEX_OR_OCTAL.test(text) || /^[-+]?\.(?:inf|nan)$/i.test(text);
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

/** Base64 may be wrapped over lines. With a space in it, it is more likely plain words. */
function readBytes(node: Node): Uint8Array {
  const text = readString(node);
  return text.includes(" ") ? expected("base64", node) : accepted(node, parseBase64(text));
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
  return accepted(node, parseInteger(type, numberText(node, "an integer")));
}

function readFloat(node: Node, type: ScalarType.FLOAT | ScalarType.DOUBLE): number {
  const text = numberText(node, "a number");
  const [infinity, sign] = INFINITY.exec(text) ?? [];
  if (infinity) return sign === "-" ? -Infinity : Infinity;
  const value = NAN.test(text) ? Number.NaN : accepted(node, parseFloating(type, text));
  const [held, name] = type === ScalarType.FLOAT ? [Math.fround(value), "float"] : [value, "double"];
  if (held === 0 && /^[^eE]*[1-9]/.test(text)) fail(node, `${show(node)} is out of range for a ${name}`);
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
