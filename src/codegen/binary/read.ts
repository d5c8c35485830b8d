// Writes the function that decodes a message. In it `r` is the reader and `m` the message.
import { type DescEnum, type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { nestedTypes } from "@bufbuild/protobuf/reflect";
import type { Types } from "../host.js";
import { emitNew, zeroValue } from "../new-message.js";
import { entrySlots, isDecimal, isInherited, isJson, type Slot, slotOf, unboxed } from "../slots.js";
import { block, indent, literal, propertyOf } from "../source.js";
import { isGroup, isPackable, isUnchecked, LENGTH_DELIMITED, methodOf, tagOf, widthOf } from "./fields.js";
import type { BinaryScope as Scope } from "./scope.js";

/** TypeScript refuses to check a chain of some thousand `||`. */
const MAX_ALTERNATIVES = 64;

/** The declarations that decode a message. */
export function emitRead(scope: Scope, message: DescMessage): string[] {
  const shape = scope.annotation((types) => types.shape(message));
  const parameters = [
    `r${scope.annotation((types) => types.runtime("Reader"))}`,
    `end${scope.annotation(() => "number")}`,
    `m${shape} = ${scope.local("new", message)}()`,
  ];
  return [
    ...emitNew(scope, message),
    "",
    `function ${scope.local("read", message)}(${parameters.join(", ")})${shape} {`,
    "  while (r.pos < end) {",
    "    const tag = r.tag();",
    "    switch (tag) {",
    ...message.fields.flatMap((field) => cases(scope, field)).map((line) => `      ${line}`),
    ...textExtensionTags(message).map((tag) => `      case ${tag}: r.keepText(m, tag); break;`),
    "      default: end = r.other(m, tag, end);",
    "    }",
    "  }",
    "  r.leave(end);",
    "  return m;",
    "}",
  ];
}

/** Extensions stay unknown fields, but the text of those that the message's own file declares can be checked. */
function textExtensionTags(message: DescMessage): number[] {
  if (message.proto.extensionRange.length === 0) return [];
  return [...nestedTypes(message.file)]
    .filter((type) => type.kind === "extension")
    .filter(
      ({ extendee, scalar, utf8Validation }) =>
        extendee === message && scalar === ScalarType.STRING && utf8Validation,
    )
    .map(({ number }) => number * 8 + LENGTH_DELIMITED);
}

/** The function that tells whether a number is a value of a closed enum. */
export function emitEnumTest(scope: Scope, desc: DescEnum): string[] {
  const numbers = new Set(desc.values.map(({ number }) => number).sort((a, b) => a - b));
  const tests = [...numbers]
    .filter((first) => !numbers.has(first - 1))
    .map((first) => {
      let last = first;
      while (numbers.has(last + 1)) last++;
      return first === last ? `n === ${first}` : `(n >= ${first} && n <= ${last})`;
    });
  const signature = `(n${scope.annotation(() => "number")})${scope.annotation(() => "boolean")}`;
  const body =
    tests.length <= MAX_ALTERNATIVES
      ? [`return ${tests.join(" || ")};`]
      : [
          "switch (n) {",
          ...indent([...numbers].map((n) => `case ${n}:`)),
          "    return true;",
          "}",
          "return false;",
        ];
  return [`function ${scope.local("is", desc)}${signature} {`, ...indent(body), "}"];
}

function cases(scope: Scope, field: DescField): string[] {
  const slot = slotOf(field);
  if (field.fieldKind === "map") return caseOf(tagOf(slot, LENGTH_DELIMITED), readEntry(scope, field));
  const store = ifKnown(scope, slot, readField(scope, field));
  const single = caseOf(tagOf(slot), [store]);
  if (field.fieldKind !== "list" || !isPackable(slot)) return single;
  return [...single, ...caseOf(tagOf(slot, LENGTH_DELIMITED), readPacked(scope, slot, store))];
}

function readPacked(scope: Scope, slot: Slot, store: string): string[] {
  if (slot.enum?.open === false) return block("for (const stop = r.end(); r.before(stop); )", [store]);
  const list = propertyOf(slot.field);
  const loop = `for (let i = ${list}.length, n = r.packed(${list}, ${widthOf(slot)}); i < n; i++)`;
  return block(loop, [`${list}[i] = ${readValue(scope, slot)};`]);
}

function caseOf(tag: number, lines: readonly string[]): string[] {
  return lines.length === 1
    ? [`case ${tag}: ${lines[0]} break;`]
    : [`case ${tag}: {`, ...indent([...lines, "break;"]), "}"];
}

/** A number that a closed enum lacks is an unknown field. */
function ifKnown(scope: Scope, slot: Slot, store: string): string {
  if (slot.enum === undefined || slot.enum.open) return store;
  return `if (${scope.local("is", slot.enum)}(r.peek())) ${store} else r.other(m, ${tagOf(slot)}, end);`;
}

/** A singular message that comes twice is merged, so its reader is handed the earlier one. */
function readField(scope: Scope, field: DescField): string {
  const slot = slotOf(field);
  const property = propertyOf(field.oneof ?? field);
  const name = literal(field.localName);
  if (field.fieldKind === "list") {
    const item = readValue(scope, slot);
    // Numbers are pushed in place, so that the engine can keep each field's list unboxed.
    return isPackable(slot) ? `${property}.push(${item});` : `${property} = r.add(${property}, ${item});`;
  }
  if (field.oneof !== undefined) {
    const earlier = `${property}.case === ${name} ? ${property}.value : undefined`;
    return `${property} = { case: ${name}, value: ${readValue(scope, slot, earlier)} };`;
  }
  const earlier = isInherited(field) ? `(r.has(m, ${name}) ? ${property} : undefined)` : property;
  const inner = unboxed(slot);
  if (inner === undefined) return `${property} = ${readValue(scope, slot, earlier)};`;
  const box = `{ $typeName: ${literal(inner.parent.typeName)}, value: ${earlier} ?? ${zeroValue(scope, slotOf(inner))} }`;
  return `${property} = ${readValue(scope, slot, box)}.value;`;
}

function readValue(scope: Scope, slot: Slot, earlier?: string): string {
  if (slot.message !== undefined) {
    const read = isJson(slot) ? scope.host.runtime("readStruct") : scope.local("read", slot.message);
    const end = isGroup(slot) ? `r.enterGroup(${slot.number})` : "r.enter()";
    return `${read}(r, ${end}${earlier === undefined ? "" : `, ${earlier}`})`;
  }
  if (slot.enum !== undefined) return "r.enum()";
  if (isUnchecked(slot)) return "r.string(false)";
  return `r.${methodOf(slot)}()${isDecimal(slot) ? ".toString()" : ""}`;
}

/** An entry that the map cannot hold all of is an unknown field as a whole, as in upb. */
function readEntry(scope: Scope, field: DescField & { fieldKind: "map" }): string[] {
  const [key, value] = entrySlots(field);
  const map = propertyOf(field);
  const isNumber = methodOf(key).endsWith("32");
  const type = (types: Types): string =>
    `${types.shape(field.parent)}[${literal(field.localName)}][${isNumber ? "number" : "string"}]`;
  let declaration = `let value${scope.annotation(type)} = ${zeroValue(scope, value)};`;
  let result = "value";
  if (value.message !== undefined) {
    declaration = `let value${scope.annotation((types) => `${type(types)} | undefined`)};`;
    result = `value ?? ${isJson(value) ? "{}" : `${scope.local("read", value.message)}(r, r.enterNothing())`}`;
  }
  const isText = key.scalar === ScalarType.STRING;
  const store = isText
    ? `r.put(${map}, key, ${result});`
    : `${map}[${isNumber ? "key" : "key.toString()"}] = ${result};`;
  const fits = value.enum?.open === false ? `known && ${scope.local("is", value.enum)}(value)` : "known";
  return [
    "const start = r.pos;",
    "let known = true;",
    `let key = ${zeroValue(scope, key)};`,
    declaration,
    ...block("for (const stop = r.end(); r.before(stop); )", [
      "const part = r.tag();",
      `if (part === ${tagOf(key)}) key = ${isText && !isUnchecked(key) ? "r.key()" : readValue(scope, key)};`,
      `else if (part === ${tagOf(value)}) value = ${readValue(scope, value, "value")};`,
      "else { r.skip(part); known = false; }",
    ]),
    `if (${fits}) ${store} else r.keep(m, tag, start);`,
  ];
}
