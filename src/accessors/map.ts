import {
  type DescField,
  type DescMessage,
  type Message,
  type MessageShape,
  ScalarType,
} from "@bufbuild/protobuf";
import { scalarZeroValue } from "@bufbuild/protobuf/reflect";
import { FieldwiseError, quote, setEntry } from "../core/index.js";
import { fitsInteger } from "../schema/index.js";
import { assertType, type NameOf, noSuch, property } from "./property.js";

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
  /** Throws INVALID_ARGUMENT for an integer key outside its type's range. */
  set(key: K, value: V): this;
  /** Removes the key, and says whether it was there. */
  delete(key: K): boolean;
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
    return Object.hasOwn(this.#entries, this.#toProperty(key));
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
    const name = this.#toProperty(key);
    const { mapKey } = this.#field;
    if ((typeof key === "number" || typeof key === "bigint") && !fitsInteger(mapKey, key)) {
      const problem = `key ${key} does not fit the type ${ScalarType[mapKey].toLowerCase()}`;
      throw new FieldwiseError("INVALID_ARGUMENT", `${this.#field.name}: ${problem}`);
    }
    setEntry(this.#entries, name, value);
    return this;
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
    if (keyType !== this.#keyType) {
      const problem = `keys are of type ${this.#keyType}, not ${keyType}`;
      throw new FieldwiseError("INVALID_ARGUMENT", `${this.#field.name}: ${problem}`);
    }
  }

  get #entries(): Record<string, unknown> {
    return property(this.#message, this.#field.localName) as Record<string, unknown>;
  }

  #toProperty(key: MapKey): string {
    this.assertKeyType(typeof key);
    return String(key);
  }

  #toKey(name: string): MapKey {
    if (this.#keyType === "number") return Number(name);
    if (this.#keyType === "bigint") return BigInt(name);
    return this.#keyType === "boolean" ? name === "true" : name;
  }
}
