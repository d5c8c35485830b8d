import type { DescField, DescFile, DescMessage, DescMethod, DescService, Registry } from "@bufbuild/protobuf";
import { FieldwiseError, refuseOtherOptions } from "../core/index.js";
import { type Annotations, combineOptions, type MethodKind, type SchemaOptions } from "../schema/index.js";

/** What the request check and the response filter cannot read from a service's schema. */
export interface FieldwiseOptions {
  /** What `defineResource` gave you. Their behaviors, known types and opaque types hold in every call. */
  readonly resources?:
    | readonly { readonly schema: DescMessage; readonly options: SchemaOptions }[]
    | undefined;
  /** More types that an `Any` or an error's details can hold, and extensions. */
  readonly registry?: Registry | undefined;
  /** Full names of types that are sent as they are, although they are not known. */
  readonly opaque?: SchemaOptions["opaque"];
  /** Behaviors to add to fields outside the resources, such as those of a request. */
  readonly behaviors?: SchemaOptions["behaviors"];
  /** Request fields to leave to the handler: not required, not looked into, and not checked as masks. */
  readonly unchecked?: readonly DescField[] | undefined;
  /** Corrects what `classifyMethod` makes of a method. What it returns is laid over `guess`. */
  readonly classify?:
    | ((method: DescMethod | DescMessage, guess: MethodKind) => Partial<MethodKind> | undefined)
    | undefined;
  /** The `domain` of the `google.rpc.ErrorInfo` in a refusal, usually the service's host name. */
  readonly domain?: string | undefined;
}

/** All that the schemas and the options say. Throws for a name that it does not know, as a typo could leak a field. */
export function annotationsOf(
  services: readonly DescService[],
  options: FieldwiseOptions,
  ...moreFiles: DescFile[]
): Annotations {
  const {
    resources = [],
    registry,
    opaque,
    behaviors,
    unchecked = [],
    classify,
    domain,
    ...others
  } = options;
  refuseOtherOptions(others);
  expectList(services, (service) => service?.kind === "service", "services, such as [HypercomputeCluster]");
  expectList(
    unchecked,
    (field) => field?.kind === "field",
    "unchecked fields, such as [RequestSchema.field.name]",
  );
  const files = [...services.map(({ file }) => file), ...moreFiles];
  return combineOptions(files, resources, { registry, opaque, behaviors });
}

/** Throws INVALID_ARGUMENT unless `list` is an array whose every item passes `test`. */
export function expectList<Item>(list: readonly Item[], test: (item: Item) => boolean, items: string): void {
  if (!Array.isArray(list) || !list.every(test)) refuse(`expected a list of ${items}`);
}

function refuse(problem: string): never {
  throw new FieldwiseError("INVALID_ARGUMENT", problem);
}
