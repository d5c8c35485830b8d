// Lets `prepareCreate` and `prepareResponse` return the types of generated `_types` files, and no others.
import type { Message } from "@bufbuild/protobuf";

// Generated files add a member for each message, as in `"pkg.Book"(): BookChecked`. Members are methods so that
// two copies of a schema in one project merge as overloads. Two properties would clash.
declare global {
  /** The `…Checked` type of each message, by type name. */
  interface FieldwiseCheckedTypes {}
  /** The `…Output` type of each message, by type name. */
  interface FieldwiseOutputTypes {}
}

/**
 * The result type for the message `T`: `Wanted` if the generated type in `Table` is assignable to it, and otherwise
 * `T`. `Wanted` may be inferred from the caller's context, as a union with `undefined` or a promise, so only its
 * message is kept.
 */
export type Narrowed<T extends Message, Table, Wanted> = [T] extends [Wanted]
  ? T
  : Table extends Record<T["$typeName"], () => Wanted>
    ? Extract<Wanted, T>
    : T;
