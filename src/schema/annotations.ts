import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { FieldwiseError, quote } from "../core/index.js";
import { reachable } from "./descriptors.js";
import {
  type BehaviorLookup,
  FIELD_BEHAVIORS,
  type FieldBehavior,
  fieldBehaviors,
} from "./field-behavior.js";
import { canBeKey, listKeyField } from "./identity.js";

/** What `defineResource` cannot read from the schema. Fields go by full name, as in `pkg.Message.field`. */
export interface ResourceOptions {
  /** For a list of messages, the name of the element's field that tells elements apart. */
  readonly listKeys?: Readonly<Record<string, string>>;
  /** Behaviors to add to a field's own, for a schema that you cannot annotate. */
  readonly behaviors?: Readonly<Record<string, readonly FieldBehavior[]>>;
}

/** What a schema says about its fields, with whatever options add. */
export interface Annotations {
  readonly behaviorsOf: BehaviorLookup;
  readonly listKeyOf: (list: DescField) => DescField | undefined;
}

/** What a schema says by itself. */
export const SCHEMA_ANNOTATIONS: Annotations = annotations(fieldBehaviors, new Map());

/** Checks options against the fields that `schema` can reach, so that a typo cannot switch a rule off. */
export function resolveOptions(schema: DescMessage, options: ResourceOptions): Annotations {
  const { behaviors = {}, listKeys = {}, ...others } = options;
  for (const name of Object.keys(others)) refuse(`there is no option ${quote(name)}`);
  if (Object.keys({ ...behaviors, ...listKeys }).length === 0) return SCHEMA_ANNOTATIONS;

  const fields = reachableFields(schema);
  const fieldNamed = (name: string): DescField => fields.get(name) ?? refuseName(name, schema, fields);

  const added = new Map(
    Object.entries(behaviors).map(([name, list]) => {
      if (!Array.isArray(list) || !list.every((behavior) => FIELD_BEHAVIORS.includes(behavior))) {
        refuse(`the behaviors of ${quote(name, 200)} must be a list of ${FIELD_BEHAVIORS.join(", ")}`);
      }
      const field = fieldNamed(name);
      return [field, [...fieldBehaviors(field), ...list]];
    }),
  );
  const keys = new Map(
    Object.entries(listKeys).map(([name, key]) => [fieldNamed(name), declaredKey(fieldNamed(name), key)]),
  );
  return annotations((field) => added.get(field) ?? fieldBehaviors(field), keys);
}

function annotations(behaviorsOf: BehaviorLookup, keys: ReadonlyMap<DescField, DescField>): Annotations {
  return {
    behaviorsOf,
    listKeyOf: (list) => keys.get(list) ?? (list.message && listKeyField(list.message, behaviorsOf)),
  };
}

function declaredKey(list: DescField, name: string): DescField {
  if (list.fieldKind !== "list" || list.message === undefined) refuse(`${list} is not a list of messages`);
  const key = list.message.fields.find((field) => field.name === name && canBeKey(field));
  return key ?? refuse(`${list.message} has no singular string or integer field ${quote(String(name))}`);
}

function reachableFields(schema: DescMessage): Map<string, DescField> {
  const fields = [...reachable([schema])].flatMap((message) => message.fields);
  return new Map(fields.map((field) => [`${field.parent.typeName}.${field.name}`, field]));
}

/** The usual slips are a name without its package, and a field's name in camel case. */
function refuseName(name: string, schema: DescMessage, fields: ReadonlyMap<string, DescField>): never {
  const [meant] =
    [...fields].find(([fullName, { parent, localName }]) =>
      [fullName, `${parent.typeName}.${localName}`].some((spelling) => `.${spelling}`.endsWith(`.${name}`)),
    ) ?? [];
  const hint = meant === undefined ? "" : `; did you mean ${meant}?`;
  refuse(`${quote(name, 200)} is not the full name of a field within ${schema.typeName}${hint}`);
}

function refuse(problem: string): never {
  throw new FieldwiseError("INVALID_ARGUMENT", `invalid options: ${problem}`);
}
