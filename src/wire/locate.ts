import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { MAX_DEPTH } from "../limits.js";
import { quote } from "../text.js";
import { Fault } from "./fault.js";
import { Reader } from "./reader.js";

/** One field on the wire: its tag, and where its value starts, before any length. */
interface Occurrence {
  readonly tag: number;
  readonly start: number;
  /** How many with the same tag came before it. */
  readonly index: number;
}

/**
 * The path of the innermost known field that holds the byte at `offset`, or that breaks off before it.
 * An offset past the end finds the field that the bytes end in, which is where a writer stopped.
 */
export function locate(schema: DescMessage, bytes: Uint8Array, offset: number): string {
  const steps: string[] = [];
  let message: DescMessage | undefined = schema;
  let span: Span | undefined = { start: 0, end: bytes.length };
  while (message !== undefined && span !== undefined && steps.length < MAX_DEPTH) {
    const found: Occurrence | undefined = find(bytes, span, offset);
    const field: DescField | undefined = message.fields.find(
      ({ number }) => number === (found?.tag ?? 0) >>> 3,
    );
    if (found === undefined || field === undefined) break;
    span = contents(bytes, found, span.end);
    let subscript = "";
    if (field.fieldKind === "list" && field.listKind === "message")
      subscript = span ? `[${found.index}]` : "";
    if (field.fieldKind === "map" && span !== undefined) {
      subscript = keyOf(field.mapKey, bytes, span);
      const part = find(bytes, span, offset);
      span = part?.tag === 18 ? contents(bytes, part, span.end) : undefined;
    }
    steps.push(field.name + subscript);
    message = field.message;
  }
  return steps.join(".");
}

interface Span {
  readonly start: number;
  readonly end: number;
}

function attempt<Result>(
  bytes: Uint8Array,
  start: number,
  read: (reader: Reader) => Result,
): Result | undefined {
  const reader = new Reader(bytes);
  reader.pos = start;
  try {
    return read(reader);
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

function find(bytes: Uint8Array, { start, end }: Span, offset: number): Occurrence | undefined {
  const counts = new Map<number, number>();
  let current: Occurrence | undefined;
  attempt(bytes, start, (reader) => {
    while (reader.pos < end && reader.pos <= offset) {
      current = undefined;
      const tag = reader.tag();
      current = { tag, start: reader.pos, index: counts.get(tag) ?? 0 };
      counts.set(tag, current.index + 1);
      reader.skip(tag);
    }
  });
  return current;
}

/** What is inside a group or a length-delimited value, unless that overruns its parent. */
function contents(bytes: Uint8Array, { tag, start }: Occurrence, parentEnd: number): Span | undefined {
  if ((tag & 7) === 3) return { start, end: parentEnd };
  if ((tag & 7) !== 2) return undefined;
  return attempt(bytes, start, (reader) => {
    const end = reader.end();
    return end > parentEnd ? undefined : { start: reader.pos, end };
  });
}

function keyOf(type: ScalarType, bytes: Uint8Array, entry: Span): string {
  const key = attempt(bytes.subarray(0, entry.end), entry.start, (reader) => {
    if (reader.tag() >>> 3 !== 1) return undefined;
    return type === ScalarType.STRING
      ? quote(reader.string())
      : reader[ScalarType[type].toLowerCase() as "int32"]();
  });
  return key === undefined ? "" : `[${key}]`;
}
