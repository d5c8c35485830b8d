// Reads a parsed JSON value as a partial document. The value is turned back into text, so that the strict ProtoJSON
// reader checks it. A walk comes first. It notes the nulls and zeros, which the message will not show, and refuses or
// protects what `JSON.stringify` would change.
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
  MAX_NESTING,
  setEntry,
  shorten,
} from "../../core/index.js";
import { fieldNamed, parseInteger, readJson } from "../../json/index.js";
import { asObject } from "../../message/index.js";
import { isAny, isLong, type MessageRules, typeNameInUrl } from "../../schema/index.js";
import type { PartialDocument } from "./mentions.js";
import { addPath, type PathTree } from "./path-tree.js";

/** Stands in for -0, which `JSON.stringify` writes as 0. No valid string has half a surrogate pair. */
const NEGATIVE_ZERO = "\ud800-0";
const NOT_JSON = "is not a value that JSON can hold";

type JsonObject = Record<string, unknown>;

/** A partial document that was read from JSON. */
interface JsonDocument extends PartialDocument {
  /** Whether `message` may have a null in a Struct or a Value, which there means "clear". */
  readonly holdsNull: boolean;
}

/** Reads what `JSON.parse` or a YAML parser gave. Throws MALFORMED_TEXT or LIMIT_EXCEEDED, and shows no value. */
export function readPartialJson({ desc: schema, annotations }: MessageRules, json: unknown): JsonDocument {
  const registry = annotations.types;
  const walk = new DocumentWalk(registry);
  let text = JSON.stringify(walk.message(schema, json));
  if (walk.holdsNegativeZero) text = text.replaceAll(JSON.stringify(NEGATIVE_ZERO), "-0");
  try {
    return {
      message: readJson(schema, text, { registry }),
      emptied: walk.emptied,
      holdsNull: walk.holdsNull,
    };
  } catch (error) {
    // The caller never saw this text, so a line and column in it would mislead.
    throw isFieldwiseError(error)
      ? new FieldwiseError(error.code, error.message, { path: error.path })
      : error;
  }
}

/** Each method gives the value to write out: the one that it was given, or a copy if a part has to change. */
class DocumentWalk {
  readonly emptied: PathTree = new Map();
  holdsNull = false;
  holdsNegativeZero = false;
  readonly #path: Path = [];
  #depth = 0;

  constructor(readonly registry: Registry) {}

  message(desc: DescMessage, json: unknown): unknown {
    if (!isJsonObject(json)) return this.#untyped(json);
    const type = isAny(desc) ? this.#packedType(json) : desc;
    if (type === undefined || isLeaf(type)) return this.#untyped(json);
    return this.#object(json, (key, value) => {
      const field = fieldNamed(type, key);
      if (field === undefined) return this.#untyped(value);
      this.#path.push(field);
      const written = this.#field(field, value);
      this.#path.pop();
      return written;
    });
  }

  #packedType({ "@type": url }: JsonObject): DescMessage | undefined {
    return typeof url === "string" ? this.registry.getMessage(typeNameInUrl(url)) : undefined;
  }

  #field(field: DescField, json: unknown): unknown {
    if (field.fieldKind === "map" && isJsonObject(json)) {
      return this.#object(json, (key, value) => {
        this.#path.push(elementStep(field, this.#mapKey(field.mapKey, key)));
        if (value === null) addPath(this.emptied, this.#path);
        const written = value === null ? undefined : this.#single(field, value);
        this.#path.pop();
        return written;
      });
    }
    if (mayBeEmpty(field, json)) addPath(this.emptied, this.#path);
    if (field.fieldKind !== "list" || !Array.isArray(json)) return this.#single(field, json);
    return this.#array(json, (item, index) => {
      this.#path.push(elementStep(field, index));
      const written = this.#single(field, item);
      this.#path.pop();
      return written;
    });
  }

  /** The reader never sees a key whose value is null, so keys are checked here. */
  #mapKey(type: ScalarType, key: string): string {
    if (type === ScalarType.STRING || (type === ScalarType.BOOL && /^(?:true|false)$/.test(key))) return key;
    const integer = type === ScalarType.BOOL ? "is not true or false" : parseInteger(type, key);
    return typeof integer === "string" ? this.#refuse(`a key ${integer}`) : String(integer);
  }

  #single(field: DescField, json: unknown): unknown {
    if (typeof json === "string") return json;
    if (Number.isInteger(json) && !Number.isSafeInteger(json)) {
      const { scalar } = field.message && isWrapperDesc(field.message) ? field.message.fields[0] : field;
      if (isLong(scalar))
        this.#refuse("is too large for a JSON number, which rounds it; write it as a string");
    }
    return field.message ? this.message(field.message, json) : this.#untyped(json);
  }

  #untyped(json: unknown): unknown {
    if (typeof json === "string" || typeof json === "boolean") return json;
    if (Array.isArray(json)) return this.#array(json, (item) => this.#untyped(item));
    if (isJsonObject(json)) return this.#object(json, (_, value) => this.#untyped(value));
    if (Object.is(json, -0)) {
      this.holdsNegativeZero = true;
      return NEGATIVE_ZERO;
    }
    this.holdsNull ||= json === null;
    // `JSON.stringify` would write null for the Infinity that 1e999 parses as, and that would clear the field.
    return json === null || Number.isFinite(json) ? json : this.#refuse(NOT_JSON);
  }

  /** `visit` gives undefined to leave an entry out. */
  #object(json: JsonObject, visit: (key: string, value: unknown) => unknown): JsonObject {
    // A Date, a Map or a Buffer would be written as something else than its keys say.
    if (Object.prototype.toString.call(json) !== "[object Object]" || typeof json.toJSON === "function")
      this.#refuse(NOT_JSON);
    this.#enter();
    let result = json;
    for (const key of Object.keys(json)) {
      const value = json[key];
      const written = value === undefined ? undefined : visit(key, value);
      if (written === value) continue;
      if (result === json) result = { ...json };
      setEntry(result, key, written);
    }
    this.#depth--;
    return result;
  }

  #array(json: readonly unknown[], visit: (item: unknown, index: number) => unknown): readonly unknown[] {
    this.#enter();
    let result: unknown[] | undefined;
    for (let index = 0; index < json.length; index++) {
      const written = visit(json[index], index);
      if (written === json[index]) continue;
      result ??= [...json];
      result[index] = written;
    }
    this.#depth--;
    return result ?? json;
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

/**
 * Whether a value may decode as an empty field. Text such as "0.0" or an enum's name counts, since only the reader can
 * tell, and listing a field that turns out to be set does no harm.
 */
function mayBeEmpty(field: DescField, json: unknown): boolean {
  if (Array.isArray(json)) return json.length === 0;
  if (typeof json !== "string") return !json;
  return (
    json === "" ||
    (field.message === undefined && field.scalar !== ScalarType.STRING && !/^[1-9]\d*$/.test(json))
  );
}

function isJsonObject(json: unknown): json is JsonObject {
  return asObject(json) !== undefined;
}
