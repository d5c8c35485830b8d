import {
  create,
  type DescExtension,
  type DescField,
  type DescMessage,
  type Registry,
} from "@bufbuild/protobuf";
import { type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";

const tables = new WeakMap<DescMessage, Map<string, DescField>>();

/** The field that a key names, by its JSON name or else its proto name. */
export function fieldByKey(desc: DescMessage, key: string): DescField | undefined {
  let table = tables.get(desc);
  if (table === undefined) {
    table = new Map(desc.fields.map((field) => [field.name, field]));
    for (const field of desc.fields) table.set(field.jsonName, field);
    tables.set(desc, table);
  }
  return table.get(key);
}

/** The type that an Any's URL names, if the registry has it. */
export function packedType(typeUrl: string, registry: Registry): DescMessage | undefined {
  return registry.getMessage(typeUrl.slice(typeUrl.lastIndexOf("/") + 1));
}

/** A message whose only field stands for an extension, since reflection works on fields alone. */
export interface ExtensionHolder {
  readonly message: ReflectMessage;
  readonly field: DescField;
  /** The field's value, in the form that `setExtension` takes. */
  value(): unknown;
}

/** Makes a holder, empty or around what `getExtension` gave. */
export function extensionHolder(extension: DescExtension, value?: unknown): ExtensionHolder {
  const { extendee } = extension;
  const field = { ...extension, kind: "field", parent: extendee, localName: "value" } as DescField;
  const desc = { ...extendee, fields: [field], members: [field], oneofs: [] };
  const message = create(desc, { value });
  return { message: reflect(desc, message, false), field, value: () => Reflect.get(message, "value") };
}
