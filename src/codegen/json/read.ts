// Writes the function that reads a message. In it `r` is the reader and `m` the message.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { isWrapperDesc } from "@bufbuild/protobuf/wkt";
import { methodFor } from "../../json/runtime/index.js";
import { holdsLongAsString, unboxedField } from "../../schema/index.js";
import { emitNew } from "../new-message.js";
import { slotOf } from "../slots.js";
import { indent, literal, propertyOf } from "../source.js";
import { isExtendable, type JsonScope, keysFor, slotFunction } from "./scope.js";

/** The declarations that read a message. */
export function emitRead(scope: JsonScope, message: DescMessage): string[] {
  const reader = `r${scope.annotation((types) => types.runtime("Reader"))}`;
  const head = `function ${scope.local("read", message)}(${reader})${scope.annotation((types) => types.shape(message))} {`;
  if (isWrapperDesc(message)) {
    const value = readValue(scope, message.fields[0]);
    return [head, `  return { $typeName: ${literal(message.typeName)}, value: ${value} };`, "}"];
  }
  const cases = message.fields.map((field, index) => `case ${index}: ${readField(scope, field)} break;`);
  if (isExtendable(message)) cases.push(`default: ${scope.host.runtime("readExtension")}(r, m);`);
  return [
    ...emitNew(scope, message),
    "",
    head,
    `  const m = ${scope.local("new", message)}();`,
    `  for (let key = r.first(${keysFor(scope, message)}); key; key = r.next(key)) {`,
    ...indent(indent(["switch (key.index) {", ...indent(cases), "}"])),
    "  }",
    "  return m;",
    "}",
  ];
}

/** The reader gives nothing for an enum name that it skips, so an enum is stored only after a test. */
function readField(scope: JsonScope, field: DescField): string {
  const property = propertyOf(field.oneof ?? field);
  const value = readValue(scope, unboxedField(field) ?? field);
  if (field.fieldKind === "map") {
    const read = slotFunction(scope, "read", slotOf(field)) ?? `(r${field.enum ? ", key" : ""}) => ${value}`;
    return `r.map(key, ${property}, ${read});`;
  }
  if (field.fieldKind === "list") {
    if (field.enum !== undefined) return `${property} = r.enums(key);`;
    // A list that starts with its first element has no spare room, and many never get a second.
    return `if (r.openList()) for (${property} = [${value}]; r.nextElement(); ) ${property}.push(${value});`;
  }
  const store = (held: string): string =>
    `${property} = ${field.oneof ? `{ case: ${literal(field.localName)}, value: ${held} }` : held};`;
  return field.enum ? `{ const n = ${value}; if (n !== undefined) ${store("n")} }` : store(value);
}

function readValue(scope: JsonScope, field: DescField): string {
  if (field.enum !== undefined) return "r.enum(key)";
  const read = slotFunction(scope, "read", slotOf(field));
  if (read !== undefined) return `${read}(r)`;
  return `r.${methodFor(field.scalar ?? ScalarType.INT32)}()${holdsLongAsString(field) ? ".toString()" : ""}`;
}
