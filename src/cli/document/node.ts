// A JSON or YAML file as it was typed. Only the schema can say what `1.10` or `no` means, so scalars stay text.
import { type ErrorCode, FieldwiseError } from "../../error.js";
import { printable, quote, shorten } from "../../text.js";
import { MAX_NESTING } from "../limits.js";

/** Anything that has a place in the text. */
export interface Placed {
  readonly offset: number;
}

/** A `string` is quoted, a `literal` is JSON's number, boolean or null, and `plain` is unquoted YAML. */
export interface Scalar extends Placed {
  readonly kind: "string" | "literal" | "plain";
  readonly text: string;
  /** No message may show the text. */
  readonly secret?: true;
}

/** A JSON array or YAML sequence. */
export interface List extends Placed {
  readonly kind: "list";
  readonly items: readonly Node[];
}

/** A JSON object or YAML mapping. Duplicate keys are kept, for the reader to report with their path. */
export interface Mapping extends Placed {
  readonly kind: "mapping";
  readonly entries: readonly Entry[];
}

/** A key and its value, placed at the key. */
export interface Entry extends Placed {
  readonly key: string;
  readonly value: Node;
  /** Brought in by a YAML merge key, so it yields to an earlier entry for the same thing. */
  readonly merged?: true;
}

/** Any value in a document. */
export type Node = Scalar | List | Mapping;

/** Whether a node is neither a list nor a mapping. */
export function isScalar(node: Node): node is Scalar {
  return "text" in node;
}

/** Whether YAML left the value out, as in `key:`. */
export function isBare(node: Node): boolean {
  return node.kind === "plain" && node.text === "";
}

/** Whether a node is null in any of its spellings, bare included. */
export function isNull(node: Node): boolean {
  return isScalar(node) && node.kind !== "string" && /^(?:null|Null|NULL|~|)$/.test(node.text);
}

/** Refuses the text at a place. The error's `offset` counts characters until the file's reader makes it a line. */
export function fail(at: Placed, message: string, code: ErrorCode = "MALFORMED_TEXT"): never {
  throw new FieldwiseError(code, message, { offset: at.offset });
}

/** Refuses a node that is not what the schema asks for. */
export function expected(what: string, node: Node): never {
  return fail(node, `expected ${what}, got ${show(node)}`);
}

/** Refuses a list or mapping that lies `depth` levels down, if that is past the limit. */
export function checkNesting(at: Placed, depth: number): void {
  if (depth > MAX_NESTING) fail(at, `nesting is past the limit of ${MAX_NESTING} levels`, "LIMIT_EXCEEDED");
}

/** A copy of a node whose values no message shows. */
export function conceal(node: Node): Node {
  if (isScalar(node)) return { ...node, secret: true };
  if (node.kind === "list") return { ...node, items: node.items.map(conceal) };
  return { ...node, entries: node.entries.map((entry) => ({ ...entry, value: conceal(entry.value) })) };
}

/** A node as a message names it. */
export function show(node: Node): string {
  if (!isScalar(node)) return node.kind === "list" ? "a list" : "an object";
  if (isBare(node)) return "no value";
  if (node.secret) return "(sensitive)";
  return node.kind === "string" ? quote(node.text) : printable(shorten(node.text));
}
