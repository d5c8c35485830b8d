import type { DescField, DescMessage } from "@bufbuild/protobuf";
import * as runtime from "../../json/runtime/index.js";
import type { Scope } from "../scope.js";
import { isJson, type Slot } from "../slots.js";

/** The scope of a module that calls `fieldwise/json/runtime`. */
export type JsonScope = Scope<keyof typeof runtime>;

/** The function that reads or writes a message. The runtime has those for the well-known types, but for wrappers. */
export function functionFor(scope: JsonScope, verb: "read" | "write", message: DescMessage): string {
  const builtIn = runtime.specialType(message);
  return builtIn === undefined ? scope.local(verb, message) : scope.host.runtime(`${verb}${builtIn}`);
}

/** The function that reads or writes the messages in a slot, unless it holds none. */
export function slotFunction(scope: JsonScope, verb: "read" | "write", slot: Slot): string | undefined {
  if (isJson(slot)) return scope.host.runtime(`${verb}JsonObject`);
  return slot.message && functionFor(scope, verb, slot.message);
}

/** The expression for a message's keys. They are prepared on first use, so that loading a file stays cheap. */
export function keysFor(scope: JsonScope, message: DescMessage): string {
  return `${scope.local("keys", message)} ??= ${scope.host.runtime("keysOf")}(${scope.host.schema(message)})`;
}

/** Whether other files may add fields to a message. */
export function isExtendable(message: DescMessage): boolean {
  return message.proto.extensionRange.length > 0;
}

/** Whether a field's JSON name needs no escapes and stands for that field. In proto2, two fields may share one. */
export function hasPlainKey(field: DescField): boolean {
  const namesake = field.parent.fields.findLast(({ jsonName }) => jsonName === field.jsonName);
  return /^\w+$/.test(field.jsonName) && namesake === field;
}

/** The bytes of ASCII, to be spelled as numbers. */
export function viewOf(ascii: string): DataView {
  return new DataView(Uint8Array.from(ascii, (character) => character.charCodeAt(0)).buffer);
}
