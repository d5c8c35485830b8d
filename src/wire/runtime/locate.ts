import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { MAX_DEPTH, quote } from "../../core/index.js";
import { Fault, WHOLE_FIELD } from "./fault.js";
import { Reader } from "./reader.js";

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
  readAsFarAsPossible(bytes, span, (reader) => {
    while (span.start + reader.pos < span.end && span.start + reader.pos <= offset) {
      level.last = undefined;
      const tag = reader.tag();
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
        const end = reader.end();
        found.contents = { start: span.start + reader.pos, end: span.start + end };
        reader.pos = end;
      } else reader.skip(tag);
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
  readAsFarAsPossible(bytes, contents, (reader) => {
    if (reader.tag() >>> 3 !== 1) return;
    const value: unknown = reader[ScalarType[field.mapKey].toLowerCase() as "string" | "int32"]();
    key = `[${typeof value === "string" ? quote(value) : value}]`;
  });
  return key;
}

function readAsFarAsPossible(bytes: Uint8Array, { start, end }: Span, read: (reader: Reader) => void): void {
  try {
    const reader = new Reader();
    reader.load(bytes.subarray(start, end));
    read(reader);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
  }
}
