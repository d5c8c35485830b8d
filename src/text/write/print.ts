// JSON.stringify writes -0 as 0 and lets some control characters through.
import type { JsonValue } from "@bufbuild/protobuf";
import { printable } from "../../core/index.js";

const SAFE_IN_QUOTES = /^[ !#-[\]-~]*$/;
/** Starts with a letter, so no YAML version takes it for a number or a date, and holds no indicator. */
const SAFE_UNQUOTED = /^[A-Za-z/][\w ./@()+=-]*$/;
const YAML_KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n|e[-+]?\d+)$/i;
/** YAML wants a `?` before a key of more than 1024 characters. */
const MAX_IMPLICIT_KEY = 1000;

/** Indented JSON that is safe to show in a terminal. */
export function printJson(value: JsonValue): string {
  return `${json(value, "\n")}\n`;
}

/** Block-style YAML that YAML 1.1 and 1.2 read alike, and that is safe to show in a terminal. */
export function printYaml(value: JsonValue): string {
  return `${yaml(value, "\n")}\n`;
}

function json(value: JsonValue, newline: string): string {
  if (!isBlock(value)) return typeof value === "string" ? quoted(value) : literal(value);
  const inner = `${newline}  `;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = Array.isArray(value)
    ? value.map((item) => json(item, inner))
    : Object.keys(value)
        .filter((key) => value[key] !== undefined)
        .map((key) => `${quoted(key)}: ${json(value[key] ?? null, inner)}`);
  return open + inner + members.join(`,${inner}`) + newline + close;
}

function yaml(value: JsonValue, newline: string): string {
  if (typeof value === "string") {
    const isPlain = SAFE_UNQUOTED.test(value) && !value.endsWith(" ") && !YAML_KEYWORD.test(value);
    return isPlain ? value : quoted(value);
  }
  // YAML 1.1 needs a point to read a float, and only a float can be -0.
  if (typeof value === "number") return literal(value).replace(/^-?\d(?=e)|^-0$/, "$&.0");
  if (!isBlock(value)) return literal(value);
  const inner = `${newline}  `;
  if (Array.isArray(value)) return value.map((item) => `- ${yaml(item, inner)}`).join(newline);
  const entries = Object.keys(value).map((key) => {
    const name = yaml(key, inner);
    const member = value[key] ?? null;
    const head = name.length > MAX_IMPLICIT_KEY ? `? ${name}${newline}` : name;
    return `${head}:${isBlock(member) ? inner : " "}${yaml(member, inner)}`;
  });
  return entries.join(newline);
}

function isBlock(value: JsonValue): value is Extract<JsonValue, object> {
  if (typeof value !== "object" || value === null) return false;
  for (const _ in value) return true;
  return false;
}

function literal(value: JsonValue): string {
  return Object.is(value, -0) ? "-0" : JSON.stringify(value);
}

function quoted(text: string): string {
  if (SAFE_IN_QUOTES.test(text)) return `"${text}"`;
  // YAML allows these three only when they are escaped.
  return printable(JSON.stringify(text)).replace(
    /[\ufeff\ufffe\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16)}`,
  );
}
