import { type ErrorCode, FieldwiseError, MAX_DEPTH, printable, quote, shorten } from "../../core/index.js";

/** In a Struct, one level of JSON is three messages on the wire: the Struct, a map entry and a Value. */
const MAX_JSON_DEPTH = Math.floor(MAX_DEPTH / 3) - 1;

/** The position of the value being read or written in a JSON document. Its path is built only for an error. */
export class JsonCursor {
  readonly #keys: (string | number)[] = [];
  readonly #code: ErrorCode;

  /** `code` is that of the errors from {@link fail}. */
  constructor(code: ErrorCode) {
    this.#code = code;
  }

  /** Runs `visit` at a property or an index of the current value. */
  at<T>(key: string | number, visit: () => T): T {
    if (this.#keys.push(key) > MAX_JSON_DEPTH) {
      this.fail(`nested more than ${MAX_JSON_DEPTH} levels deep`, "LIMIT_EXCEEDED");
    }
    const result = visit();
    this.#keys.pop();
    return result;
  }

  /** Throws for the current value, with a path such as `data.errors[1]` or `tags["a.b"]`. */
  fail(problem: string, code = this.#code): never {
    const path = this.#keys.map(step).join("").replace(/^\./, "");
    const message = path === "" ? problem : `${shorten(path, 200)}: ${problem}`;
    throw new FieldwiseError(code, printable(message), { path });
  }

  /** Throws because the current value is `found` and not what the model says. */
  expected(what: string, found: unknown): never {
    return this.fail(`expected ${what}, found ${describe(found)}`);
  }
}

function step(key: string | number): string {
  return typeof key === "string" && /^[A-Za-z_][\w-]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function describe(value: unknown): string {
  if (value === undefined) return "nothing";
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return shorten(String(value));
  if (Array.isArray(value)) return "an array";
  return isObject(value) ? "an object" : `a value of type ${tagOf(value)}`;
}

/** Whether `value` is what JSON calls an object: no array, Date, Map or the like. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return tagOf(value) === "Object";
}

/** Whether `value` is a Date, from any realm. */
export function isDate(value: unknown): value is Date {
  return tagOf(value) === "Date";
}

function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
