// Writes the function that encodes a message. In it `w` is the writer and `m` the message.
import { type DescField, type DescMessage, type DescOneof, ScalarType } from "@bufbuild/protobuf";
import { isLegacyRequired } from "../../schema/index.js";
import {
  entrySlots,
  hasPresence,
  isDecimal,
  isInherited,
  isJson,
  isLong,
  type Slot,
  slotOf,
  unboxed,
  zeroOf,
} from "../slots.js";
import { block, indent, literal, propertyOf } from "../source.js";
import { isGroup, isUnchecked, LENGTH_DELIMITED, methodOf, tagOf } from "./fields.js";
import type { BinaryScope as Scope } from "./scope.js";

/** TypeScript refuses to check a function that writes 1,000 fields, so a wider message than this is split up. */
const MAX_FIELDS = 256;

/** The declarations that encode a message, in the order of field numbers as the stock runtime does. */
export function emitWrite(scope: Scope, message: DescMessage): string[] {
  const declare = (verb: string, orElse: string, body: readonly string[]): string[] => {
    const parameters = [
      `w${scope.annotation((types) => types.runtime("Writer"))}`,
      `m${scope.annotation((types) => types.shape(message) + orElse)}`,
    ];
    const signature = `${scope.local(verb, message)}(${parameters.join(", ")})${scope.annotation(() => "void")}`;
    return [`function ${signature} {`, ...indent(body), "}"];
  };
  const typeName = literal(message.typeName);
  const fields = message.fields.toSorted((a, b) => a.number - b.number);
  const gathered = fields.length > MAX_FIELDS ? [] : gatherable(fields);
  const steps = fields
    .map((field, index) =>
      field.oneof === undefined
        ? writeField(scope, field, gathered)
        : writeOneof(scope, field.oneof, fields, index),
    )
    .filter((lines) => lines.length > 0);
  const parts: string[][] = [];
  while (steps.length > MAX_FIELDS) parts.push(steps.splice(0, MAX_FIELDS).flat());
  return [
    ...parts.flatMap((part, index) => [...declare(`writePart${index}`, "", ["let v;", ...part]), ""]),
    ...declare("write", " | undefined", [
      `if (m?.$typeName !== ${typeName}) w.refuseMessage(${typeName}, m);`,
      `let ${["v", ...gathered.map(variableOf)].join(", ")};`,
      ...gather(gathered),
      ...parts.map((_, index) => `${scope.local(`writePart${index}`, message)}(w, m);`),
      ...steps.flat(),
      "if ((v = m.$unknown) !== undefined) w.unknown(v);",
    ]),
  ];
}

/**
 * Where defaults lie on a prototype, only an own property is set. One pass over the message's keys finds those
 * sooner than asking after each, unless the fields are very few, or so many that the `switch` gets long.
 */
function gatherable(fields: readonly DescField[]): DescField[] {
  const optional = fields.filter((field) => hasPresence(field) && field.oneof === undefined);
  return optional.filter(isInherited).length >= 3 && optional.length <= 48 ? optional : [];
}

function gather(fields: readonly DescField[]): string[] {
  if (fields.length === 0) return [];
  const cases = fields.map(
    (field) => `case ${literal(field.localName)}: ${variableOf(field)} = ${propertyOf(field)}; break;`,
  );
  return block("for (let i = 0, keys = w.ownKeys(m); i < keys.length; i++)", [
    "switch (keys[i]) {",
    ...indent(cases),
    "}",
  ]);
}

function variableOf(field: DescField): string {
  return `$${field.name}`;
}

/**
 * One `switch` writes the members that follow each other from `fields[index]` on. A oneof's first `switch`
 * also refuses a misspelt case, which would otherwise be dropped in silence.
 */
function writeOneof(scope: Scope, oneof: DescOneof, fields: readonly DescField[], index: number): string[] {
  if (fields[index - 1]?.oneof === oneof) return [];
  const stop = fields.findIndex((field, at) => at > index && field.oneof !== oneof);
  const members = fields.slice(index, stop < 0 ? undefined : stop);
  const label = (field: DescField): string => `case ${literal(field.localName)}:`;
  const cases = members.map(
    (field) => `${label(field)} ${writeValue(scope, slotOf(field), "v.value").join(" ")} break;`,
  );
  if (fields.findIndex((field) => field.oneof === oneof) === index) {
    const later = oneof.fields.filter((field) => !members.includes(field));
    cases.push([...later.map(label), "case undefined: break;"].join(" "));
    cases.push(`default: w.refuseOneof(${literal(oneof.name)}, v);`);
  }
  return [
    `v = w.oneof(${literal(oneof.name)}, ${propertyOf(oneof)});`,
    "switch (v.case) {",
    ...indent(cases),
    "}",
  ];
}

function writeField(scope: Scope, field: DescField, gathered: readonly DescField[]): string[] {
  const slot = slotOf(field);
  if (field.fieldKind === "list") return writeList(scope, field);
  if (field.fieldKind === "map") return writeMap(scope, field);
  const inner = unboxed(slot);
  const [held, test] = gathered.includes(field)
    ? [variableOf(field), `${variableOf(field)} !== undefined`]
    : ["v", isSet(field)];
  const value = inner ? `{ $typeName: ${literal(inner.parent.typeName)}, value: ${held} }` : held;
  const write = `if (${test}) ${statement(writeValue(scope, slot, value))}`;
  return isLegacyRequired(field)
    ? [write, `else w.refuseField(${tagOf(slot)}, "a required value", undefined);`]
    : [write];
}

/** Loads a field into `v`. A value of the wrong type counts as set, so that the writer sees it and refuses it. */
function isSet(field: DescField): string {
  const slot = slotOf(field);
  const load = `v = ${propertyOf(field)}`;
  if (hasPresence(field)) {
    return `${isInherited(field) ? `w.has(m, ${literal(field.localName)}) && ` : ""}(${load}) !== undefined`;
  }
  if (slot.scalar === ScalarType.BYTES) return `!w.isEmpty(${load})`;
  if (isFloating(slot)) return `!w.isZero(${load})`;
  return `(${load}) !== ${zeroOf(slot)}`;
}

function statement(parts: readonly string[]): string {
  return parts.length === 1 ? parts.join("") : `{ ${parts.join(" ")} }`;
}

function writeValue(scope: Scope, slot: Slot, value: string, tag = tagOf(slot)): string[] {
  if (isUnchecked(slot)) return [`w.string(${tag}, ${value}, false);`];
  if (slot.message === undefined)
    return [`w.${methodOf(slot)}(${tag}, ${isDecimal(slot) ? `w.decimal(${tag}, ${value})` : value});`];
  const write = isJson(slot) ? scope.host.runtime("writeStruct") : scope.local("write", slot.message);
  return isGroup(slot)
    ? [`w.enterGroup(${tag});`, `${write}(w, ${value});`, `w.leaveGroup(${tag + 1});`]
    : [`w.enter(${tag});`, `${write}(w, ${value});`, "w.leave();"];
}

function writeList(scope: Scope, field: DescField & { fieldKind: "list" }): string[] {
  const slot = slotOf(field);
  const load = `v = w.list(${tagOf(slot)}, ${propertyOf(field)})`;
  const loop = `for (let i = 0; i < v.length; i++) ${statement(writeValue(scope, slot, "v[i]", field.packed ? 0 : undefined))}`;
  if (!field.packed) return [`${load};`, loop];
  const elements = isFloating(slot) ? `w.${methodOf(slot)}s(v);` : loop;
  return block(`if ((${load}).length > 0)`, [
    `w.open(${tagOf(slot, LENGTH_DELIMITED)});`,
    elements,
    "w.close();",
  ]);
}

function isFloating({ scalar }: Slot): boolean {
  return scalar === ScalarType.FLOAT || scalar === ScalarType.DOUBLE;
}

function writeMap(scope: Scope, field: DescField & { fieldKind: "map" }): string[] {
  const [key, value] = entrySlots(field);
  const tag = tagOf(slotOf(field), LENGTH_DELIMITED);
  return block(`for (const key of w.keys(${tag}, (v = ${propertyOf(field)})))`, [
    `w.open(${tag});`,
    ...writeValue(scope, key, parsedKey(field.mapKey)),
    writeValue(scope, value, "v[key]").join(" "),
    "w.close();",
  ]);
}

function parsedKey(type: ScalarType): string {
  if (type === ScalarType.STRING) return "key";
  if (type === ScalarType.BOOL) return "w.boolKey(key)";
  return isLong(type) ? "w.decimal(0, key)" : "w.numberKey(key)";
}
