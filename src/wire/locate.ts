import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { MAX_DEPTH } from "../limits.js";
import { quote } from "../text.js";
import { Fault, WHOLE_FIELD } from "./fault.js";
import { Reader } from "./reader.js";

const MAP_VALUE_TAG = 18;

interface Span {
  readonly start: number;
  readonly end: number;
}

/** One field on the wire. */
interface Occurrence {
  readonly tag: number;
  /** How many with the same tag came before it. */
  readonly index: number;
  /** What is inside a group or a length-delimited value, unless that overruns its parent. */
  contents?: Span;
}

/**
 * The steps of the path to the innermost known field that holds the byte at `offset`, or that breaks off before
 * it. An offset past the end finds the field that the bytes end in, which is where a writer stopped.
 */
export function locate(schema: DescMessage, bytes: Uint8Array, offset: number): string[] {
  const steps: string[] = [];
  let message: DescMessage | undefined = schema;
  let span: Span | undefined = { start: 0, end: bytes.length };
  while (message !== undefined && span !== undefined && steps.length < MAX_DEPTH) {
    const found = find(bytes, span, offset);
    const field: DescField | undefined =
      found && message.fields.find(({ number }) => number === found.tag >>> 3);
    if (found === undefined || field === undefined) break;
    steps.push(field.name + subscript(field, found, bytes));
    message = field.message;
    span = found.contents;
    if (field.fieldKind === "map" && span !== undefined) {
      const part = find(bytes, span, offset);
      span = part?.tag === MAP_VALUE_TAG ? part.contents : undefined;
    }
  }
  return steps;
}

function find(bytes: Uint8Array, span: Span, offset: number): Occurrence | undefined {
  const counts = new Map<number, number>();
  let found: Occurrence | undefined;
  readAsFarAsPossible(bytes, span, (reader) => {
    while (span.start + reader.pos < span.end && span.start + reader.pos <= offset) {
      found = undefined;
      const tag = reader.tag();
      found = { tag, index: counts.get(tag) ?? 0 };
      counts.set(tag, found.index + 1);
      if ((tag & 7) === 2) {
        const end = reader.end();
        found.contents = { start: span.start + reader.pos, end: span.start + end };
        reader.pos = end;
      } else {
        if ((tag & 7) === 3) found.contents = { start: span.start + reader.pos, end: span.end };
        reader.skip(tag);
      }
    }
  });
  return found;
}

/** A list's index or a map's key, in brackets. The elements of a packed list are not told apart. */
function subscript(field: DescField, { tag, index, contents }: Occurrence, bytes: Uint8Array): string {
  if (field.fieldKind === "list") {
    const hasLength =
      field.message || field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES;
    return (tag & 7) === WHOLE_FIELD || ((tag & 7) === 2 && !hasLength) ? "" : `[${index}]`;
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
