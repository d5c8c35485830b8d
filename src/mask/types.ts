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
  Mask<string & (keyof MaskVerdict<T, M> | MaskReport<T, M>)> | InferredFromArgument<M>;

/** The same as {@link CheckedMask}, for one path. */
export type CheckedPath<T, Path extends string> =
  (string & (keyof Verdict<T, Path> | Report<T, Path>)) | InferredFromArgument<Path>;

/** Stands in a compiler error for what is wrong with a path. */
export interface InvalidPath<Problem> {
  readonly $problem: Problem;
}

/** Holds no value, and only gives the compiler a place to infer `X` from. */
type InferredFromArgument<X> = X extends never ? X : never;

/**
 * A type whose keys are every string if the path fits, and none if not. The answer is in its keys because, in
 * generic code, the compiler judges `keyof` a conditional type by the type parameters' constraints. A
 * conditional type alone would refuse every argument there.
 */
type Verdict<T, Path> = Path extends string
  ? string extends Path
    ? Pass
    : T extends unknown
      ? [Problem<T, Path>] extends [never]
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
      ? [Problem<T, Path>] extends [never]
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
type Problem<T, Path extends string> =
  T extends Message<infer TypeName>
    ? string extends TypeName
      ? never
      : `${Path}` extends "*"
        ? never
        : InMessage<T, Split<`${Path}`>>
    : never;

/** A path's first name, and what follows its dot, if it has one. */
type Step = readonly [name: string, rest: Rest];
type Rest = string | undefined;

type Split<Path extends string> = Path extends `${infer Name}.${infer Tail}`
  ? [Name, Tail]
  : [Path, undefined];

/** Whether text comes from a template with a placeholder, so that it could be anything. */
type IsOpen<Text extends string> = Record<never, never> extends Record<Text, true> ? true : false;

type InMessage<T extends Message, S extends Step> = T["$typeName"] extends "google.protobuf.Struct"
  ? never
  : IsOpen<S[0]> extends true
    ? never
    : InField<T, FieldValue<T, PropertyName<T, S[0]>>, S>;

type InField<T extends Message, Found, S extends Step> = [Found] extends [never]
  ? MissingField<T, S[0]>
  : [Found] extends [[infer Value]]
    ? InValue<NonNullable<Value>, S[0], S[1]>
    : never;

type MissingField<T extends Message, Name extends string> = Name extends ""
  ? "a field name is missing"
  : CamelCase<Name> extends keyof Fields<T>
    ? `${Name} is a oneof; name one of its members`
    : `${LastName<T["$typeName"]>} has no field ${Name}`;

/** `Name` is the step that led to `Value`. The test for a Struct is that it takes every kind of JSON value. */
type InValue<Value, Name extends string, Path extends Rest> = Path extends string
  ? [Value] extends [Message<"google.protobuf.Struct">]
    ? never
    : [Value] extends [string | number | bigint | boolean | Uint8Array | Message<`google.protobuf.${string}`>]
      ? `${Name} is one value, and can only be masked whole`
      : Value extends Message
        ? InMessage<Value, Split<Path>>
        : Value extends readonly (infer Element)[]
          ? InList<Element, Name, Split<Path>>
          : JsonObject extends Value
            ? never
            : InMap<Value, Name, SplitKey<Path>>
  : never;

type InList<Element, Name extends string, S extends Step> = "*" extends S[0]
  ? InValue<Element, `${Name}.*`, S[1]>
  : `${Name} is a list; mask it whole, or use * for every element`;

/** Only maps with 32-bit keys differ in type from those with string keys. */
type InMap<Entries, Name extends string, S> = S extends Step
  ? string extends keyof Entries
    ? InValue<Entries[keyof Entries], `${Name}.${S[0]}`, S[1]>
    : IsOpen<S[0]> | (S[0] extends "*" | `${bigint}` | `\`${bigint}\`` ? true : false) extends false
      ? `${Name} has integer keys, and ${S[0]} is not one`
      : InValue<Entries[keyof Entries], `${Name}.${S[0]}`, S[1]>
  : S;

/** Like {@link Split} where a map key comes first, or else the problem with that key. */
type SplitKey<Path extends string> = Path extends `\`${infer Tail}`
  ? SplitQuoted<Tail, "`">
  : Split<Path>[0] extends ""
    ? "a key is missing"
    : Split<Path>[0] extends `${string}\`${string}`
      ? Unenclosed<Path>
      : Split<Path>;

type SplitQuoted<Path extends string, Key extends string> = Path extends `${infer Text}\`${infer After}`
  ? After extends `\`${infer Tail}`
    ? SplitQuoted<Tail, `${Key}${Text}\`\``>
    : Split<After>[0] extends ""
      ? [`${Key}${Text}\``, Split<After>[1]]
      : Unenclosed<Path>
  : Unenclosed<Path>;

type Unenclosed<Path extends string> =
  IsOpen<Path> extends true ? never : "backticks must enclose a whole key";

/** The type of a field or oneof member, in a tuple so that `never` means that there is none. */
type FieldValue<T, Property extends string> =
  | OwnValue<T, Extract<Property | `${Property}$`, keyof Fields<T>>>
  | MemberValue<T[keyof Fields<T>], Property>;

type OwnValue<T, Key extends keyof T> = Key extends unknown
  ? [MemberValue<T[Key], string>] extends [never]
    ? [T[Key]]
    : never
  : never;

/** A message may have fields named `case` and `value` too. */
type MemberValue<Value, Property> = Value extends Message
  ? never
  : Value extends { case: infer Case extends string; value: infer Member }
    ? Case extends Property
      ? [Member]
      : never
    : never;

type Fields<T> = Omit<T, keyof Message>;

/** The property for a field's proto or JSON name, before protobuf-es escapes one such as `toString` with `$`. */
type PropertyName<T extends Message, Name extends string> = FieldwiseJsonNames extends {
  [_ in `${T["$typeName"]}.${Name}`]: infer Property extends string;
}
  ? Property
  : CamelCase<Name>;

type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

type LastName<Name extends string> = Name extends `${string}.${infer Tail}` ? LastName<Tail> : Name;
