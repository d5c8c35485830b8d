// Reads a parsed JSON value as a partial document. The strict ProtoJSON reader judges the values, so all that
// is done here is to write them out again, and to note on the way what a message cannot show.
import { type DescField, type DescMessage, type Registry, ScalarType } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import {
  appendLabel,
  appendStep,
  type ErrorCode,
  elementStep,
  FieldwiseError,
  isFieldwiseError,
  isLeaf,
  MAX_DEPTH,
  type PathStep,
  shorten,
} from "../../core/index.js";
import { fieldNamed, parseInteger, readJson } from "../../json/index.js";
import { asObject } from "../../message/index.js";
import { isLong, type MessageRules, typeNameInUrl } from "../../schema/index.js";
import type { PartialDocument } from "./mentions.js";

/** A message may take two levels of JSON: its own, and that of its list or map. */
const MAX_NESTING = 2 * MAX_DEPTH;

/** Reads what `JSON.parse` or a YAML parser gave. Throws MALFORMED_TEXT or LIMIT_EXCEEDED, and shows no value. */
export function readPartialJson({ desc: schema, annotations }: MessageRules, json: unknown): PartialDocument {
  const registry = annotations.types;
  const writer = new DocumentWriter(registry);
  const text = writer.message(schema, json);
  try {
    return { message: readJson(schema, text, { registry }), emptied: writer.emptied };
  } catch (error) {
    // The caller never saw this text, so a line and column in it would mislead.
    throw isFieldwiseError(error)
      ? new FieldwiseError(error.code, error.message, { path: error.path })
      : error;
  }
}

class DocumentWriter {
  readonly emptied: Path[] = [];
  readonly #path: Path = [];
  #depth = 0;

  constructor(readonly registry: Registry) {}

  message(desc: DescMessage, json: unknown): string {
    const type = desc.typeName === "google.protobuf.Any" ? this.#packedType(json) : desc;
    if (type === undefined || isLeaf(type) || !isJsonObject(json)) return this.#untyped(json);
    return this.#object(json, (key, value) => {
      const field = fieldNamed(type, key);
      return field ? this.#within(field, () => this.#field(field, value)) : this.#untyped(value);
    });
  }

  #packedType(json: unknown): DescMessage | undefined {
    const url = isJsonObject(json) ? json["@type"] : undefined;
    return typeof url === "string" ? this.registry.getMessage(typeNameInUrl(url)) : undefined;
  }

  #field(field: DescField, json: unknown): string {
    if (field.fieldKind === "map" && isJsonObject(json)) {
      return this.#object(json, (key, value) =>
        this.#within(elementStep(field, this.#mapKey(field.mapKey, key)), () => {
          if (value !== null) return this.#single(field, value);
          this.emptied.push([...this.#path]);
          return undefined;
        }),
      );
    }
    if (mayBeEmpty(field, json)) this.emptied.push([...this.#path]);
    if (field.fieldKind !== "list" || !Array.isArray(json)) return this.#single(field, json);
    return this.#array(json, (item, i) =>
      this.#within(elementStep(field, i), () => this.#single(field, item)),
    );
  }

  /** The reader never sees a key whose value is null, so keys are checked here. */
  #mapKey(type: ScalarType, key: string): string {
    if (type === ScalarType.STRING || (type === ScalarType.BOOL && /^(?:true|false)$/.test(key))) return key;
    const integer = type === ScalarType.BOOL ? "is not true or false" : parseInteger(type, key);
    return typeof integer === "string" ? this.#refuse(`a key ${integer}`) : String(integer);
  }

  #single(field: DescField, json: unknown): string {
    const { scalar } = field.message && isWrapperDesc(field.message) ? field.message.fields[0] : field;
    if (scalar !== undefined && isLong(scalar) && Number.isInteger(json) && !Number.isSafeInteger(json)) {
      this.#refuse("is too large for a JSON number, which rounds it; write it as a string");
    }
    return field.message ? this.message(field.message, json) : this.#untyped(json);
  }

  #untyped(json: unknown): string {
    if (Array.isArray(json)) return this.#array(json, (item) => this.#untyped(item));
    if (isJsonObject(json)) return this.#object(json, (_, value) => this.#untyped(value));
    if (Object.is(json, -0)) return "-0";
    const isJson =
      json === null || typeof json === "string" || typeof json === "boolean" || Number.isFinite(json);
    // `JSON.stringify` would write null for the Infinity that 1e999 parses as, and that would clear the field.
    return isJson ? JSON.stringify(json) : this.#refuse("is not a value that JSON can hold");
  }

  /** `write` gives undefined to leave an entry out. */
  #object(json: Record<string, unknown>, write: (key: string, value: unknown) => string | undefined): string {
    // A Date, a Map or a Buffer has no keys of its own, and would pass for `{}`.
    if (Object.prototype.toString.call(json) !== "[object Object]")
      this.#refuse("is not a value that JSON can hold");
    this.#enter();
    let text = "";
    for (const key of Object.keys(json)) {
      const value = json[key] === undefined ? undefined : write(key, json[key]);
      if (value !== undefined) text += `${text && ","}${JSON.stringify(key)}:${value}`;
    }
    this.#depth--;
    return `{${text}}`;
  }

  #array(json: readonly unknown[], write: (item: unknown, index: number) => string): string {
    this.#enter();
    const text = Array.from(json, write).join(",");
    this.#depth--;
    return `[${text}]`;
  }

  #within<T>(step: PathStep, write: () => T): T {
    this.#path.push(step);
    const text = write();
    this.#path.pop();
    return text;
  }

  #enter(): void {
    if (++this.#depth > MAX_NESTING)
      this.#refuse(`nests deeper than ${MAX_NESTING} levels`, "LIMIT_EXCEEDED");
  }

  #refuse(problem: string, code: ErrorCode = "MALFORMED_TEXT"): never {
    const label = shorten(this.#path.reduce(appendLabel, ""), 200) || "the document";
    throw new FieldwiseError(code, `${label}: ${problem}`, { path: this.#path.reduce(appendStep, "") });
  }
}

/** Whether text such as "0.0" or an enum's name is a zero is for the reader to say. A path too many does no harm. */
function mayBeEmpty(field: DescField, json: unknown): boolean {
  if (Array.isArray(json)) return json.length === 0;
  if (typeof json !== "string") return !json;
  return (
    json === "" ||
    (field.message === undefined && field.scalar !== ScalarType.STRING && !/^[1-9]\d*$/.test(json))
  );
}

function isJsonObject(json: unknown): json is Record<string, unknown> {
  return asObject(json) !== undefined;
}
