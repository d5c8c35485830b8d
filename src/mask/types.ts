// Checks literal mask paths while compiling. It follows protobuf-es's generated types one step of the path at a
// time, so a recursive or huge schema costs no more than a small one. What those types cannot show passes here,
// and is left to the parser.
import type { JsonObject, Message } from "@bufbuild/protobuf";

declare global {
  /**
   * The property that each custom `json_name` stands for, as in `"pkg.Message.jsonName": "property"`.
   * protobuf-es's types do not show these names, so generated `_types` files add them here.
   */
  interface FieldwiseJsonNames {}
}

/** A `google.protobuf.FieldMask`, or just its paths. */
export type Mask<Path = string> = { readonly paths: readonly Path[] } | readonly Path[];

/**
 * The type of a parameter that takes the mask `M`, if its literal paths fit the message `T`.
 *
 * ```ts
 * function update<const M extends Mask>(patch: Cluster, mask: CheckedMask<Cluster, M>) {
 *   return clusters.applyUpdate(stored, patch, mask);
 * }
 * update(patch, ["lables"]); // does not compile: Cluster has no field lables
 * ```
 */
export type CheckedMask<T, M extends Mask> =
  QuickCheck<T, M> extends never
    ? M | NoInfer<Mask> // The compiler infers M from this branch. In generic code, an argument has to fit it too.
    : NoInfer<Mask<string & (keyof MaskVerdict<T, M> | MaskReport<T, M>)>>;

/** The same as {@link CheckedMask}, for one path. */
export type CheckedPath<T, Path extends string> = [Path] extends [never]
  ? Path
  : string & (keyof Verdict<T, Path> | Report<T, Path>);

/** Stands in a compiler error for what is wrong with a path. */
export interface InvalidPath<Problem> {
  readonly $problem: Problem;
}

/** `never` for an array of literal paths that fit. That common case then skips the costlier types below. */
type QuickCheck<T, M> = M extends readonly string[]
  ? string extends M[number]
    ? M
    : Problem<T, M[number]>
  : M;

/**
 * Whether a path fits: a type whose keys are all strings if it does, and one with no keys if not. The answer is given
 * as keys for the sake of generic code. There the compiler refuses every argument for a conditional type, but it works
 * out `keyof` that type from the constraints of the type parameters.
 */
type Verdict<T, Path> = Path extends string
  ? string extends Path
    ? Pass
    : T extends unknown
      ? Problem<T, Path> extends never
        ? Pass
        : object
      : never
  : Pass;

type Pass = Record<string, unknown>;

/**
 * The path if it fits, or else its problem. So the error is at the bad path of a mask, and explains it.
 * In a union of messages, it is enough that the path fits one.
 */
type Report<T, Path> = Path extends string
  ? string extends Path
    ? never
    : T extends unknown
      ? Problem<T, Path> extends never
        ? Path
        : InvalidPath<Problem<T, Path>>
      : never
  : never;

// Paths are taken one by one, since in a union one `string` would swallow the literals.
type MaskVerdict<T, M> = M extends readonly unknown[]
  ? Pass | { [I in keyof M]: Verdict<T, M[I]> }[number]
  : M extends { readonly paths: infer Paths }
    ? MaskVerdict<T, Paths>
    : Pass;

type MaskReport<T, M> = M extends readonly unknown[]
  ? { [I in keyof M]: Report<T, M[I]> }[number]
  : M extends { readonly paths: infer Paths }
    ? MaskReport<T, Paths>
    : never;

/** What is wrong with a path, or `never`. A schema that is known only at run time has no literal type name. */
type Problem<T, Path extends string> = T extends Typed
  ? string extends T["$typeName"]
    ? never
    : InMessage<T, Exclude<`${Path}`, "*">>
  : never;

/** A message. It is quicker to compare with than protobuf-es's `Message`. */
interface Typed {
  readonly $typeName: string;
}

/** What follows a step's dot, or undefined at the end of the path. */
type Rest = string | undefined;

// Each of the `In…` types checks one step of the path and then resolves to the type for the next step. They are tail
// calls, so the compiler loops and stays below its depth limit. They pass no tuples, because the compiler builds all
// of Array's methods for each tuple.

type InMessage<T extends Typed, Path extends string> = Path extends `${infer Name}.${infer Tail}`
  ? InValue<Field<T, Name>, Name, Tail>
  : ProblemOf<Field<T, Path>>;

type ProblemOf<Value> = Value extends InvalidPath<unknown> ? Value["$problem"] : never;

/** A field's type, or an `InvalidPath`. It does not depend on the rest of the path, so paths share the result. */
type Field<T extends Typed, Name extends string> = Name extends `${infer Unmarked}?`
  ? Property<T, Unmarked, PropertyName<T["$typeName"], Unmarked>>
  : Property<T, Name, PropertyName<T["$typeName"], Name>>;

/** protobuf-es adds a `$` to a name such as `toString`. */
type Property<T extends Typed, Name extends string, Key extends string> = Key extends keyof T
  ? Key extends keyof Message
    ? InvalidPath<NoField<T, Name>>
    : Cases<T[Key]> extends never
      ? NonNullable<T[Key]>
      : InvalidPath<`${Name} is a oneof; name one of its members`>
  : `${Key}$` extends keyof T
    ? NonNullable<T[`${Key}$`]>
    : Key extends keyof Members<T>
      ? Members<T>[Key]
      : InvalidPath<NoField<T, Name>>;

/** The type of each member of a message's oneofs, by its case. */
type Members<T> = { [Case in Cases<T[keyof T]> as Case["case"]]: Case["value"] };

/** The cases of a oneof, and nothing for any other value. A message may have the fields `case` and `value` too. */
type Cases<Value> = Value extends { case: string; value: unknown }
  ? Value extends Typed
    ? never
    : Value
  : never;

/**
 * Checks the rest of a path below the step `Name`, whose type is `Value`. A Struct is told from a map by accepting any
 * JSON.
 */
type InValue<Value, Name extends string, Path extends Rest> = Path extends string
  ? Value extends Typed
    ? Value["$typeName"] extends `google.protobuf.${string}`
      ? Leaf<Name>
      : Path extends "{}"
        ? never
        : InMessage<Value, Path>
    : Value extends readonly unknown[]
      ? InList<Value[number], Name, Path>
      : Value extends string | number | bigint | boolean | Uint8Array
        ? Leaf<Name>
        : Value extends InvalidPath<unknown>
          ? Value["$problem"]
          : JsonObject extends Value
            ? InStruct<Name, Path>
            : InMap<Value, Name, Path>
  : never;

type InList<Element, Name extends string, Path extends string> = Path extends `${infer Key}.${infer Tail}`
  ? "*" extends Key
    ? InValue<Element, `${Name}.*`, Tail>
    : NoIndex<Name>
  : "*" extends Path
    ? never
    : NoIndex<Name>;

type InStruct<Name extends string, Path extends string> = Path extends `*.${string}`
  ? "within a Struct, * can only end a path"
  : InMap<Record<string, JsonObject>, Name, Path>;

type InMap<Entries, Name extends string, Path extends string> = Path extends `\`${infer Tail}`
  ? InQuotedKey<Entries, Name, "`", Tail>
  : Path extends `${infer Key}.${infer Tail}`
    ? InBareKey<Entries, Name, Key, Tail>
    : InBareKey<Entries, Name, Path, undefined>;

type InBareKey<Entries, Name extends string, Key extends string, Path extends Rest> = Key extends ""
  ? "a key is missing"
  : Key extends `${string}\`${string}`
    ? Unenclosed<Key>
    : InEntry<Entries, Name, Key, Path>;

/** `Key` is what has been read of the key, in which a backtick is written twice. */
type InQuotedKey<
  Entries,
  Name extends string,
  Key extends string,
  Path extends string,
> = Path extends `${infer Text}\`${infer After}`
  ? After extends `\`${infer Tail}`
    ? InQuotedKey<Entries, Name, `${Key}${Text}\`\``, Tail>
    : After extends ""
      ? InEntry<Entries, Name, `${Key}${Text}\``, undefined>
      : After extends `.${infer Tail}`
        ? InEntry<Entries, Name, `${Key}${Text}\``, Tail>
        : Unenclosed<After>
  : Unenclosed<Path>;

type InEntry<Entries, Name extends string, Key extends string, Path extends Rest> =
  KeyProblem<Entries, Name, Key> extends never
    ? InValue<Entries[keyof Entries], `${Name}.${Key}`, Path>
    : KeyProblem<Entries, Name, Key>;

/** Only maps with 32-bit keys differ in type from those with string keys. */
type KeyProblem<Entries, Name extends string, Key extends string> = string extends keyof Entries
  ? never
  : Key extends "*" | `${bigint}` | `\`${bigint}\``
    ? never
    : UnlessOpen<Key, `${Name} has integer keys, and ${Key} is not one`>;

type NoField<T extends Typed, Name extends string> = Name extends ""
  ? "a field name is missing"
  : UnlessOpen<Name, `${LastName<T["$typeName"]>} has no field ${Name}`>;
type NoIndex<Name extends string> = `${Name} is a list; mask it whole, or use * for every element`;
type Leaf<Name extends string> = `${Name} is one value, and can only be masked whole`;
type Unenclosed<Text extends string> = UnlessOpen<Text, "backticks must enclose a whole key">;

/** Text from a template with a placeholder could be anything, so it has no problem. */
type UnlessOpen<Text extends string, Complaint> =
  Record<never, never> extends Record<Text, true> ? never : Complaint;

/** The property for a field's proto or JSON name. */
type PropertyName<
  TypeName extends string,
  Name extends string,
> = `${TypeName}.${Name}` extends keyof FieldwiseJsonNames
  ? FieldwiseJsonNames[`${TypeName}.${Name}`]
  : CamelCase<Name>;

type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

type LastName<Name extends string> = Name extends `${string}.${infer Tail}` ? LastName<Tail> : Name;
