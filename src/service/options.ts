import type { DescField, Registry } from "@bufbuild/protobuf";
import { FieldwiseError, quote } from "../core/index.js";
import type { ResourceOptions } from "../schema/index.js";
import { type Annotations, fieldBehaviors, resolveOptions, SCHEMA_ANNOTATIONS } from "../schema/index.js";

/** What the interceptor and the request check cannot read from a service's schema. */
export interface FieldwiseOptions {
  /** Types that a response can hold in an `Any`, beyond those in the service's file and its imports. */
  readonly registry?: Registry;
  /** The `behaviors` that you give to `defineResource`. Their messages have to be in `registry`. */
  readonly behaviors?: ResourceOptions["behaviors"];
  /** Request fields to leave to the handler: not required, not looked into, and not checked as masks. */
  readonly unchecked?: readonly DescField[];
}

/** The schema's behaviors and the options' own. Throws for a name that it does not know, so that a typo cannot leak a field. */
export function annotationsOf({
  behaviors,
  registry,
  unchecked = [],
  ...others
}: FieldwiseOptions): Annotations {
  for (const name of Object.keys(others)) refuse(`there is no option ${quote(name)}`);
  if (!Array.isArray(unchecked) || !unchecked.every((field) => field?.kind === "field")) {
    refuse("unchecked: expected a list of fields, such as [RequestSchema.field.name]");
  }
  if (behaviors === undefined) return SCHEMA_ANNOTATIONS;
  for (const [name, added] of Object.entries(behaviors)) {
    const message = registry?.getMessage(name.slice(0, name.lastIndexOf(".")));
    if (message === undefined) refuse(`behaviors: the registry has no message for ${quote(name, 200)}`);
    resolveOptions(message, { behaviors: { [name]: added } });
  }
  return {
    ...SCHEMA_ANNOTATIONS,
    behaviorsOf: (field) => [
      ...fieldBehaviors(field),
      ...(behaviors[`${field.parent.typeName}.${field.name}`] ?? []),
    ],
  };
}

/** The same annotations, without REQUIRED on the fields that `isWaived` picks. */
export function waiving(annotations: Annotations, isWaived: (field: DescField) => boolean): Annotations {
  const { behaviorsOf } = annotations;
  return {
    ...annotations,
    behaviorsOf: (field) =>
      behaviorsOf(field).filter((behavior) => behavior !== "REQUIRED" || !isWaived(field)),
  };
}

function refuse(problem: string): never {
  throw new FieldwiseError("INVALID_ARGUMENT", problem);
}
