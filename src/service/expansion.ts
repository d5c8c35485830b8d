// Two bytes can stand for a whole message, so a limit on a request's bytes is a poor limit on memory. Generated codecs
// count messages as they decode. This file counts them ahead, in the bytes that protobuf-es is going to decode.
import {
  create,
  type DescField,
  type DescFile,
  type DescMessage,
  ScalarType,
  toBinary,
} from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { Edition, EmptySchema, FeatureSet_Utf8Validation } from "@bufbuild/protobuf/wkt";
import { FieldwiseError, isFieldwiseError, MAX_DEPTH } from "../core/index.js";
import { fieldOf, type RawMessage, walk } from "../message/index.js";
import {
  type Annotations,
  extensionCarrier,
  isAny,
  type MessageRules,
  messageRules,
  reachable,
} from "../schema/index.js";
import { decodeUtf8 } from "../wire/runtime/index.js";

/** The names of the reader's methods for numbers, which are those of the types. */
type NumberMethod = Lowercase<Exclude<keyof typeof ScalarType, "STRING" | "BYTES">>;

/**
 * Counts the messages, map entries and unknown fields of one request. Like protobuf-es, it reads a known field by its
 * type, whatever the tag says. If the two read bytes differently, a request could hide messages from the count.
 */
export class ExpansionCounter {
  #count = 0;

  constructor(readonly limit: number) {}

  /** Adds what an encoded message holds. Throws LIMIT_EXCEEDED past the limit, and MALFORMED_BYTES for a broken field. */
  add(schema: DescMessage, bytes: Uint8Array): void {
    const reader = new BinaryReader(bytes);
    try {
      this.#message(schema, reader, bytes.length, 1);
    } catch (cause) {
      if (isFieldwiseError(cause)) throw cause;
      throw new FieldwiseError("MALFORMED_BYTES", "the request has a malformed field", { cause });
    }
  }

  /** `end` is undefined for a group. */
  #message(schema: DescMessage, reader: BinaryReader, end: number | undefined, depth: number): void {
    if (depth > MAX_DEPTH) throw tooLarge(`${MAX_DEPTH} levels of messages`);
    while (end === undefined || reader.pos < end) {
      const [number, wireType] = reader.tag();
      if (end === undefined && wireType === WireType.EndGroup) return;
      const field = schema.fields.find((field) => field.number === number);
      if (field === undefined || field.fieldKind === "map") this.#addOne();
      if (field === undefined) reader.skip(wireType, number);
      else if (field.fieldKind === "map") this.#entry(field, field.mapKey, reader, depth);
      else if (field.fieldKind === "list" && wireType === WireType.LengthDelimited && isNumber(field)) {
        for (const listEnd = reader.uint32() + reader.pos; reader.pos < listEnd; )
          this.#value(field, reader, depth);
      } else this.#value(field, reader, depth);
    }
  }

  #entry(field: DescField, key: ScalarType, reader: BinaryReader, depth: number): void {
    for (const end = reader.uint32() + reader.pos; reader.pos < end; ) {
      const [number] = reader.tag();
      if (number === 1) skipScalar(field, key, reader);
      else if (number === 2) this.#value(field, reader, depth);
      // No encoder writes this, and older versions of protobuf-es read its contents as more of the entry.
      else throw new FieldwiseError("MALFORMED_BYTES", `an entry of ${field.name} has an unknown field`);
    }
  }

  #value(field: DescField, reader: BinaryReader, depth: number): void {
    if (field.message === undefined) {
      skipScalar(field, field.scalar ?? ScalarType.INT32, reader);
      return;
    }
    this.#addOne();
    const isGroup = field.fieldKind !== "map" && field.delimitedEncoding;
    this.#message(field.message, reader, isGroup ? undefined : reader.uint32() + reader.pos, depth + 1);
  }

  #addOne(): void {
    if (++this.#count > this.limit) throw tooLarge(`${this.limit} messages or fields`);
  }
}

/** Makes a check that a request's Any payloads and extensions are well formed, and together stay within `limit`. */
export function encodedPartsCheck(
  annotations: Annotations,
  limit: number,
): (schema: DescMessage, request: RawMessage) => void {
  const hasEncodedParts = new WeakMap<DescMessage, boolean>();
  const keepsBytes = (message: DescMessage): boolean =>
    isAny(message) || annotations.extensionsOf(message).length > 0;
  return (schema, request) => {
    if (!hasEncodedParts.has(schema)) hasEncodedParts.set(schema, [...reachable([schema])].some(keepsBytes));
    if (!hasEncodedParts.get(schema)) return;
    const counter = new ExpansionCounter(limit);
    // The walk decodes each part, but only after it has visited the message that holds it.
    walk(messageRules(schema, annotations), undefined, request, {
      search: (rules) => rules.leadingTo.message,
      visit(rules, message) {
        addEncodedParts(counter, rules, message);
        return false;
      },
    });
  };
}

function addEncodedParts(counter: ExpansionCounter, rules: MessageRules, message: RawMessage): void {
  const payload = rules.payload && fieldOf(message, rules.payload)?.message;
  if (payload !== undefined) counter.add(payload.desc, message.value);
  if (message.$unknown === undefined) return;
  for (const extension of rules.annotations.extensionsOf(rules.desc)) {
    const $unknown = message.$unknown.filter(({ no }) => no === extension.number);
    counter.add(
      extensionCarrier(extension).desc,
      toBinary(EmptySchema, { ...create(EmptySchema), $unknown }),
    );
  }
}

function isNumber({ message, scalar }: DescField): boolean {
  return message === undefined && scalar !== ScalarType.STRING && scalar !== ScalarType.BYTES;
}

/** Throws for invalid UTF-8. protobuf-es would replace it or throw, which Connect reports as the server's fault. */
function skipScalar(field: DescField, type: ScalarType, reader: BinaryReader): void {
  if (type === ScalarType.STRING && requiresUtf8(field)) {
    if (decodeUtf8(reader.bytes()) === undefined)
      throw new FieldwiseError("MALFORMED_BYTES", `a string in ${field.name} is not valid UTF-8`);
  } else if (type === ScalarType.STRING || type === ScalarType.BYTES) reader.bytes();
  else reader[ScalarType[type].toLowerCase() as NumberMethod]();
}

/** The `utf8_validation` feature, which older descriptors do not resolve. Only an extension has a `file` of its own. */
function requiresUtf8({ proto, parent, file = parent.file }: DescField & { file?: DescFile }): boolean {
  const chosen = proto.options?.features?.utf8Validation || file.proto.options?.features?.utf8Validation;
  return chosen ? chosen === FeatureSet_Utf8Validation.VERIFY : file.edition !== Edition.EDITION_PROTO2;
}

/** Throws LIMIT_EXCEEDED for JSON text with more than `limit` objects and arrays. It does not check the syntax. */
export function expectJsonWithin(limit: number, bytes: Uint8Array): void {
  if (bytes.length <= limit) return;
  let count = 0;
  let isInString = false;
  for (let i = 0; i < bytes.length; i++) {
    const char = String.fromCharCode(bytes[i] ?? 0);
    if (char === "\\") i++;
    else if (char === '"') isInString = !isInString;
    else if (!isInString && (char === "{" || char === "[")) count++;
  }
  if (count > limit) throw tooLarge(`${limit} objects and arrays`);
}

function tooLarge(limit: string): FieldwiseError {
  return new FieldwiseError("LIMIT_EXCEEDED", `the request has more than ${limit}`);
}
