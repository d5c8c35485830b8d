import {
  type DescField,
  type DescMessage,
  isMessage,
  type Message,
  type MessageShape,
  ScalarType,
} from "@bufbuild/protobuf";
import { scalarZeroValue } from "@bufbuild/protobuf/reflect";
import { assertType, type ErrorCode, FieldwiseError, quote, setEntry } from "../core/index.js";
import { fitsInteger, holdsJson } from "../schema/index.js";
import { type NameOf, noSuch, property } from "./property.js";

interface KeyTypes {
  string: string;
  number: number;
  bigint: bigint;
  boolean: boolean;
}

/** A map's key in its own type: a number for 32-bit integers, and a bigint for 64-bit ones. */
export type MapKey = KeyTypes[keyof KeyTypes];

/** A map field, with keys of their own type. Reads and writes go straight to the message. */
export interface MapView<K, V> extends ReadonlyMap<K, V> {
  /** The key's value, or `fallback` when the map lacks the key. */
  getOrDefault<F>(key: K, fallback: F): V | F;
  /** The key's value. Throws NOT_FOUND when the map lacks the key. */
  getOrThrow(key: K): V;
  /** Throws INVALID_ARGUMENT for a key out of range, and INVALID_VALUE for `null` or a value of another type. */
  set(key: K, value: V): this;
  /** Sets every entry of a Map, another view or a list of pairs. If `set` would refuse one, none is set. */
  putAll(entries: Iterable<readonly [K, V]>): this;
  /** Removes the key, and says whether it was there. */
  delete(key: K): boolean;
  /** Removes every entry. */
  clear(): void;
}

/** The names of `M`'s properties that have an index signature and are not arrays. */
type MapName<M> = NameOf<{ [N in keyof M]: N extends keyof Message ? M[N] : IsMap<M[N]> }, true>;
type IsMap<T> = [T] extends [string | ArrayLike<unknown>] ? false : number extends keyof T ? true : false;
type Entries<M, N> = N extends keyof M ? M[N] : Record<PropertyKey, unknown>;
type ValueOf<T> = T[keyof T];

/** Generated types say `[key: number]` for 32-bit keys, and `[key: string]` for all three other kinds. */
type KeyTypeName<M, N> = N extends keyof M
  ? string extends keyof M[N]
    ? "string" | "bigint" | "boolean"
    : "number"
  : keyof KeyTypes;

/**
 * A live view of a map field. Only entries count as keys, so `constructor` and `__proto__` are
 * keys like any other.
 *
 * Generated types do not tell string, 64-bit and bool keys apart. Pass `keyType` to narrow the
 * view's key type; it is checked against the schema, and changes nothing at run time.
 *
 * @example
 * const tasks = mapView(JobDefSchema, job, "tasks");
 * tasks.set(0, "worker0:2222").getOrThrow(0); // "worker0:2222"
 */
export function mapView<
  Desc extends DescMessage,
  N extends MapName<MessageShape<Desc>>,
  K extends KeyTypeName<MessageShape<Desc>, N> = KeyTypeName<MessageShape<Desc>, N>,
>(
  schema: Desc,
  message: MessageShape<Desc>,
  name: N,
  keyType?: K,
): MapView<KeyTypes[K], ValueOf<Entries<MessageShape<Desc>, N>>>;
export function mapView(schema: DescMessage, message: Message, name: string, keyType?: string): unknown {
  assertType(schema, message);
  const field = schema.field[name];
  if (field?.fieldKind !== "map") throw noSuch("map field", name, schema.typeName);
  const view = new FieldMap(message, field);
  if (keyType !== undefined) view.assertKeyType(keyType);
  return view;
}

type MapField = DescField & { fieldKind: "map" };

/** Whether a value has the JavaScript type of a map's values. The wire has no null, so that never does. */
function canHold(field: MapField, value: unknown): boolean {
  if (value === null) return false;
  if (field.mapKind === "message")
    return holdsJson(field) ? typeof value === "object" : isMessage(value, field.message);
  return typeof value === typeof scalarZeroValue(field.scalar ?? ScalarType.INT32, false);
}

class FieldMap implements MapView<MapKey, unknown> {
  readonly #message: Message;
  readonly #field: MapField;
  readonly #keyType: string;

  constructor(message: Message, field: MapField) {
    this.#message = message;
    this.#field = field;
    this.#keyType = typeof scalarZeroValue(field.mapKey, false);
  }

  get size(): number {
    return Object.keys(this.#entries).length;
  }

  has(key: MapKey): boolean {
    this.assertKeyType(typeof key);
    return Object.hasOwn(this.#entries, String(key));
  }

  get(key: MapKey): unknown {
    return this.getOrDefault(key, undefined);
  }

  getOrDefault(key: MapKey, fallback: unknown): unknown {
    return this.has(key) ? this.#entries[String(key)] : fallback;
  }

  getOrThrow(key: MapKey): unknown {
    if (this.has(key)) return this.#entries[String(key)];
    const path = `${this.#field.name}[${typeof key === "string" ? quote(key) : key}]`;
    throw new FieldwiseError("NOT_FOUND", `${path}: no such key`, { path });
  }

  set(key: MapKey, value: unknown): this {
    this.#assertEntry(key, value);
    setEntry(this.#entries, String(key), value);
    return this;
  }

  putAll(entries: Iterable<readonly [MapKey, unknown]>): this {
    if (typeof entries !== "object" || entries === null || !(Symbol.iterator in entries)) {
      throw this.#error("INVALID_ARGUMENT", "putAll takes a Map, or pairs such as those of Object.entries()");
    }
    const pairs = [...entries];
    for (const [key, value] of pairs) this.#assertEntry(key, value);
    for (const [key, value] of pairs) setEntry(this.#entries, String(key), value);
    return this;
  }

  clear(): void {
    for (const name of Object.keys(this.#entries)) delete this.#entries[name];
  }

  delete(key: MapKey): boolean {
    return this.has(key) && delete this.#entries[String(key)];
  }

  *entries(): MapIterator<[MapKey, unknown]> {
    for (const [name, value] of Object.entries(this.#entries)) yield [this.#toKey(name), value];
  }

  *keys(): MapIterator<MapKey> {
    for (const name of Object.keys(this.#entries)) yield this.#toKey(name);
  }

  values(): MapIterator<unknown> {
    return Object.values(this.#entries).values();
  }

  [Symbol.iterator](): MapIterator<[MapKey, unknown]> {
    return this.entries();
  }

  forEach(visit: (value: unknown, key: MapKey, map: this) => void, thisArg?: unknown): void {
    for (const [key, value] of this) visit.call(thisArg, value, key, this);
  }

  assertKeyType(keyType: string): void {
    if (keyType === this.#keyType) return;
    throw this.#error("INVALID_ARGUMENT", `keys are of type ${this.#keyType}, not ${keyType}`);
  }

  #assertEntry(key: MapKey, value: unknown): void {
    this.assertKeyType(typeof key);
    const { mapKey } = this.#field;
    if ((typeof key === "number" || typeof key === "bigint") && !fitsInteger(mapKey, key)) {
      const type = ScalarType[mapKey].toLowerCase();
      throw this.#error("INVALID_ARGUMENT", `key ${key} does not fit the type ${type}`);
    }
    if (!canHold(this.#field, value)) {
      const { message, enum: enumType, scalar = ScalarType.INT32 } = this.#field;
      const type = (message ?? enumType)?.typeName ?? ScalarType[scalar].toLowerCase();
      throw this.#error(
        "INVALID_VALUE",
        `expected a value of type ${type}, found ${value === null ? "null" : typeof value}`,
      );
    }
  }

  #error(code: ErrorCode, problem: string): FieldwiseError {
    return new FieldwiseError(code, `${this.#field.name}: ${problem}`);
  }

  get #entries(): Record<string, unknown> {
    return property(this.#message, this.#field.localName) as Record<string, unknown>;
  }

  #toKey(name: string): MapKey {
    if (this.#keyType === "number") return Number(name);
    if (this.#keyType === "bigint") return BigInt(name);
    return this.#keyType === "boolean" ? name === "true" : name;
  }
}
