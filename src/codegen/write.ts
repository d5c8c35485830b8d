// Writes the function that encodes a message. In it `w` is the writer and `m` the message.
import { type DescField, type DescMessage, type DescOneof, ScalarType } from "@bufbuild/protobuf";
import {
  entrySlots,
  hasPresence,
  isDecimal,
  isGroup,
  isInherited,
  isJson,
  isLong,
  isRequired,
  LENGTH_DELIMITED,
  literal,
  methodOf,
  propertyOf,
  type Slot,
  slotOf,
  tagOf,
  unboxed,
} from "./fields.js";
import { block, indent, type Scope } from "./scope.js";

/** The function that encodes a message, in the order of field numbers as the stock runtime does. */
export function emitWrite(scope: Scope, message: DescMessage): string[] {
  const parameters = [
    `w${scope.annotation((types) => types.runtime("Writer"))}`,
    `m${scope.annotation((types) => `${types.shape(message)} | undefined`)}`,
  ];
  const typeName = literal(message.typeName);
  const fields = message.fields.toSorted((a, b) => a.number - b.number);
  return [
    `function ${scope.local("write", message)}(${parameters.join(", ")})${scope.annotation(() => "void")} {`,
    ...indent([
      `if (m?.$typeName !== ${typeName}) w.refuseMessage(${typeName}, m);`,
      ...message.oneofs.map(checkOneof),
      ...fields.flatMap((field) => writeField(scope, field)),
      "if (m.$unknown !== undefined) w.unknown(m.$unknown);",
    ]),
    "}",
  ];
}

/** A misspelt case would otherwise be dropped in silence. */
function checkOneof(oneof: DescOneof): string {
  const property = propertyOf(oneof);
  const cases = oneof.fields.map((field) => `case ${literal(field.localName)}: `).join("");
  const refusal = `w.refuseOneof(${literal(oneof.name)}, ${property});`;
  return `switch (typeof ${property} === "object" && ${property} !== null && ${property}.case) { case undefined: ${cases}break; default: ${refusal} }`;
}

function writeField(scope: Scope, field: DescField): string[] {
  const slot = slotOf(field);
  const property = propertyOf(field.oneof ?? field);
  if (field.fieldKind === "list") return writeList(scope, field);
  if (field.fieldKind === "map") return writeMap(scope, field);
  if (field.oneof !== undefined) {
    return [
      `if (${property}.case === ${literal(field.localName)}) ${writeValue(scope, slot, `${property}.value`)}`,
    ];
  }
  const inner = unboxed(slot);
  const value = inner ? `{ $typeName: ${literal(inner.parent.typeName)}, value: ${property} }` : property;
  const write = `if (${isSet(field)}) ${writeValue(scope, slot, value)}`;
  return isRequired(field)
    ? [write, `else w.refuseField(${tagOf(slot)}, "a required value", undefined);`]
    : [write];
}

/** A value of the wrong type counts as set, so that the writer sees it and refuses it. */
function isSet(field: DescField): string {
  const slot = slotOf(field);
  const property = propertyOf(field);
  if (hasPresence(field)) {
    const defined = `${property} !== undefined`;
    return isInherited(field) ? `w.has(m, ${literal(field.localName)}) && ${defined}` : defined;
  }
  if (isLong(slot.scalar)) return `${property} !== ${isDecimal(slot) ? '"0"' : "0n"}`;
  switch (slot.scalar) {
    case ScalarType.STRING:
      return `${property} !== ""`;
    case ScalarType.BOOL:
      return `${property} !== false`;
    case ScalarType.BYTES:
      return `!w.isEmpty(${property})`;
    case ScalarType.FLOAT:
    case ScalarType.DOUBLE:
      return `!w.isZero(${property})`;
    default:
      return `${property} !== 0`;
  }
}

function writeValue(scope: Scope, slot: Slot, value: string, tag = tagOf(slot)): string {
  if (slot.message === undefined)
    return `w.${methodOf(slot)}(${tag}, ${isDecimal(slot) ? `w.decimal(${value})` : value});`;
  const write = isJson(slot) ? scope.host.runtime("writeStruct") : scope.function("write", slot.message);
  return isGroup(slot)
    ? `{ w.enterGroup(${tag}); ${write}(w, ${value}); w.leaveGroup(${tag + 1}); }`
    : `{ w.enter(${tag}); ${write}(w, ${value}); w.leave(); }`;
}

function writeList(scope: Scope, field: DescField & { fieldKind: "list" }): string[] {
  const slot = slotOf(field);
  const property = propertyOf(field);
  const loop = (list: string): string => `for (let i = 0, list = ${list}; i < list.length; i++)`;
  const checked = `w.list(${tagOf(slot)}, ${property})`;
  if (!field.packed) return [`${loop(checked)} ${writeValue(scope, slot, "list[i]")}`];
  return block(`if (${checked}.length > 0)`, [
    `w.open(${tagOf(slot, LENGTH_DELIMITED)});`,
    `${loop(property)} ${writeValue(scope, slot, "list[i]", 0)}`,
    "w.close();",
  ]);
}

function writeMap(scope: Scope, field: DescField & { fieldKind: "map" }): string[] {
  const [key, value] = entrySlots(field);
  const property = propertyOf(field);
  const tag = tagOf(slotOf(field), LENGTH_DELIMITED);
  return block(`for (const key of w.keys(${tag}, ${property}))`, [
    `w.open(${tag});`,
    writeValue(scope, key, parsedKey(field.mapKey)),
    writeValue(scope, value, `${property}[key]`),
    "w.close();",
  ]);
}

function parsedKey(type: ScalarType): string {
  if (type === ScalarType.STRING) return "key";
  if (type === ScalarType.BOOL) return "w.boolKey(key)";
  return isLong(type) ? "w.decimal(key)" : "w.numberKey(key)";
}
