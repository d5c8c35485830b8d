import {
  create,
  type DescField,
  type DescMessage,
  type Message,
  type MessageShape,
} from "@bufbuild/protobuf";
import { scalarZeroValue } from "@bufbuild/protobuf/reflect";
import { assertType } from "../core/index.js";
import { holdsJson, holdsLongAsString } from "../schema/index.js";
import { fieldValue, type NameOf, noSuch, type Oneof, oneofProperty } from "./property.js";

/** The names of a message's oneofs. An ordinary message with a field called `case` is not one. */
export type OneofName<M> = NameOf<M, Oneof & { $typeName?: never }>;

type Members<M, N> = Extract<N extends keyof M ? M[N] : Oneof, { case: string; value: unknown }>;

/** The names of the members of `M`'s oneof `N`. */
export type CaseName<M, N> = Members<M, N>["case"];

/** The type of member `C` of `M`'s oneof `N`. */
export type CaseValue<M, N, C> = (Members<M, N> & { case: C })["value"];

/** One function for each member of `M`'s oneof `N`, and `$unset` for when none is set. */
export type CaseHandlers<M, N, R = unknown> = {
  readonly [C in CaseName<M, N> | "$unset"]: C extends "$unset" ? () => R : (value: CaseValue<M, N, C>) => R;
};

/**
 * The field that is set in a oneof, with its `number` and proto `name`. Undefined when none is.
 *
 * @example
 * whichOneof(ComputeResourceConfigSchema, gpu, "config")?.name; // "new_spot_instances"
 */
export function whichOneof<Desc extends DescMessage>(
  schema: Desc,
  message: MessageShape<Desc>,
  oneof: OneofName<MessageShape<Desc>>,
): DescField | undefined {
  assertType(schema, message);
  const active = oneofProperty(message, oneof).case;
  return active === undefined ? undefined : memberField(schema, oneof, active);
}

/**
 * Whether that member of the oneof is set, which also narrows the message's type. False without a message.
 *
 * @example
 * if (hasCase(gpu, "config", "newSpotInstances")) console.log(gpu.config.value.zone);
 */
export function hasCase<M extends Message, N extends OneofName<M>, C extends CaseName<M, N>>(
  message: M | undefined,
  oneof: N,
  member: C,
): message is M & Record<N, { case: C; value: CaseValue<M, N, C> }> {
  return message !== undefined && oneofProperty(message, oneof).case === member;
}

/**
 * The member's value. Undefined when another member is set, none is, or there is no message.
 *
 * @example
 * getCase(gpu, "config", "newSpotInstances")?.zone;
 */
export function getCase<M extends Message, N extends OneofName<M>, C extends CaseName<M, N>>(
  message: M | undefined,
  oneof: N,
  member: C,
): CaseValue<M, N, C> | undefined {
  return hasCase(message, oneof, member) ? message[oneof].value : undefined;
}

/**
 * The member's value if it is set, else its default: the declared one, the zero value, or a new
 * empty message that is not attached to anything.
 *
 * @example
 * getCaseOrDefault(ComputeResourceConfigSchema, gpu, "config", "newSpotInstances").zone;
 */
export function getCaseOrDefault<
  Desc extends DescMessage,
  N extends OneofName<MessageShape<Desc>>,
  C extends CaseName<MessageShape<Desc>, N>,
>(
  schema: Desc,
  message: MessageShape<Desc> | undefined,
  oneof: N,
  member: C,
): CaseValue<MessageShape<Desc>, N, C>;
export function getCaseOrDefault(
  schema: DescMessage,
  message: Message | undefined,
  oneof: string,
  member: string,
): unknown {
  const field = memberField(schema, oneof, member);
  if (message === undefined) return defaultValue(field);
  assertType(schema, message);
  return fieldValue(message, field) ?? defaultValue(field);
}

/**
 * Calls the handler for the member that is set, or `$unset`, and returns its result. A missing or
 * misspelled handler does not compile. No message counts as unset.
 *
 * @example
 * matchOneof(operation, "result", {
 *   response: () => "done",
 *   error: ({ message }) => `failed: ${message}`,
 *   $unset: () => "running",
 * });
 */
export function matchOneof<M extends Message, N extends OneofName<M>, H extends CaseHandlers<M, N>>(
  message: M | undefined,
  oneof: N,
  handlers: H & Record<Exclude<keyof H, CaseName<M, N> | "$unset">, never>,
): { [C in keyof H]: H[C] extends (value: never) => infer R ? R : never }[keyof H];
export function matchOneof(message: Message | undefined, oneof: string, handlers: object): unknown {
  const active = message && oneofProperty(message, oneof);
  const name = active?.case ?? "$unset";
  const handler: unknown = Reflect.get(handlers, name);
  if (typeof handler !== "function") throw noSuch("handler for", name, `the match on ${oneof}`);
  return handler.call(handlers, active?.value);
}

function memberField(schema: DescMessage, oneof: string, member: string): DescField {
  const field = schema.field[member];
  if (field?.oneof?.localName !== oneof) throw noSuch("member", member, `${schema.typeName}.${oneof}`);
  return field;
}

function defaultValue(field: DescField): unknown {
  if (field.fieldKind === "enum") return field.getDefaultValue() ?? field.enum.values[0]?.number;
  if (field.fieldKind === "scalar") {
    const value = field.getDefaultValue() ?? scalarZeroValue(field.scalar, false);
    return holdsLongAsString(field) ? String(value) : value;
  }
  return holdsJson(field) ? {} : field.message && create(field.message);
}
