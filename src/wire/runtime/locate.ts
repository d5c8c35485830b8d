import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { MAX_DEPTH, quote } from "../../core/index.js";
import { Fault, WHOLE_FIELD } from "./fault.js";
import { load, source, unload } from "./read/input.js";
import { reader } from "./read/reader.js";
import { string } from "./read/text.js";

const { anyTag, input, skip, valueEnd, varint } = source;

const LENGTH_DELIMITED = 2;
const START_GROUP = 3;
const MAP_VALUE_TAG = 18;

/** How many different tags are counted in one message, which is more than real ones have. */
const MAX_TAGS = 10_000;

interface Span {
  readonly start: number;
  readonly end: number;
}

/** One field on the wire. */
interface Occurrence {
  readonly tag: number;
  /** How many with the same tag came before it. */
  readonly index: number;
  /** What is inside a length-delimited value, unless that overruns its parent. */
  contents?: Span;
}

/** A message or a group, as far as it has been read. */
interface Level {
  readonly counts: Map<number, number>;
  last?: Occurrence | undefined;
}

/**
 * The steps of the path to the innermost known field that holds the byte at `offset`, or that breaks off before
 * it. An offset past the end finds the field that the bytes end in, which is where a writer stopped.
 */
export function locate(schema: DescMessage, bytes: Uint8Array, offset: number): string[] {
  const steps: string[] = [];
  let message: DescMessage | undefined = schema;
  const pending = find(bytes, { start: 0, end: bytes.length }, offset);
  while (message !== undefined && steps.length < MAX_DEPTH) {
    const found = pending.shift();
    const field: DescField | undefined =
      found && message.fields.find(({ number }) => number === found.tag >>> 3);
    if (found === undefined || field === undefined) break;
    steps.push(field.name + subscript(field, found, bytes));
    message = field.message;
    let { contents } = found;
    if (field.fieldKind === "map") {
      const [part] = contents ? find(bytes, contents, offset) : [];
      if (part?.tag !== MAP_VALUE_TAG) break;
      contents = part.contents;
    }
    if (contents !== undefined && message !== undefined) pending.push(...find(bytes, contents, offset));
  }
  return steps;
}

/** The field at `offset`, after the groups that are open there. */
function find(bytes: Uint8Array, span: Span, offset: number): Occurrence[] {
  const levels: Level[] = [];
  let level: Level = { counts: new Map() };
  readAsFarAsPossible(bytes, span, () => {
    for (let p = 0; span.start + p < span.end && span.start + p <= offset; ) {
      level.last = undefined;
      const tag = anyTag(p);
      p = input.pos;
      const open = levels.at(-1);
      if (open?.last?.tag === tag - 1) {
        level = open;
        levels.pop();
        continue;
      }
      const found: Occurrence = { tag, index: level.counts.get(tag) ?? 0 };
      level.last = found;
      if (found.index > 0 || level.counts.size < MAX_TAGS) level.counts.set(tag, found.index + 1);
      if ((tag & 7) === START_GROUP && levels.length < MAX_DEPTH) {
        levels.push(level);
        level = { counts: new Map() };
      } else if ((tag & 7) === LENGTH_DELIMITED) {
        p = valueEnd(p);
        found.contents = { start: span.start + input.pos, end: span.start + p };
      } else p = skip(tag, p, 1);
    }
  });
  return [...levels, level].flatMap(({ last }) => last ?? []);
}

/** A list's index or a map's key, in brackets. The elements of a packed list are not told apart. */
function subscript(field: DescField, { tag, index, contents }: Occurrence, bytes: Uint8Array): string {
  if (field.fieldKind === "list") {
    const hasLength =
      field.message || field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES;
    return (tag & 7) === WHOLE_FIELD || ((tag & 7) === LENGTH_DELIMITED && !hasLength) ? "" : `[${index}]`;
  }
  if (field.fieldKind !== "map" || contents === undefined) return "";
  let key = "";
  readAsFarAsPossible(bytes, contents, () => {
    if (anyTag(0) >>> 3 === 1) key = `[${keyAt(input.pos, field.mapKey)}]`;
  });
  return key;
}

function keyAt(start: number, type: ScalarType): string | number | bigint | boolean {
  const method = ScalarType[type].toLowerCase();
  if (method.includes("fixed")) return reader[method as "fixed32"](start);
  if (type === ScalarType.STRING) {
    const end = valueEnd(start);
    return quote(string(input.pos, end));
  }
  const low = varint(start);
  if (type === ScalarType.INT32) return low;
  return type === ScalarType.UINT32 ? low >>> 0 : reader[method as "int64"](low, input.pos - start);
}

function readAsFarAsPossible(bytes: Uint8Array, { start, end }: Span, read: () => void): void {
  const outer = load(bytes.subarray(start, end), 0);
  try {
    read();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  } finally {
    unload(outer);
  }
}
