// A plan's edits, as the mask and the patch to send.
import { type DescField, ScalarType } from "@bufbuild/protobuf";
import { FieldwiseError } from "../../core/index.js";
import { afterJson, passedLimit, quoteMaskKey, survivesJson } from "../../mask/index.js";
import {
  copyMessage,
  isBlank,
  type RawMessage,
  type RawValue,
  read,
  shallowCopy,
  write,
} from "../../message/index.js";
import type { FieldRules, MessageRules } from "../../schema/index.js";
import { isImmutable } from "../checks/immutable.js";
import { respelledKeys } from "../checks/mask-fit.js";
import {
  type Edit,
  isCollection,
  isDivisible,
  NEW_ELEMENT,
  Significance,
  withEdits,
  withElements,
  withEntries,
} from "../merge/edit.js";
import type { PlanOptions } from "../types.js";
import type { Outcome } from "../update.js";

/** How to write a mask for a server. */
export interface MaskStyle {
  readonly allowsKey: (key: string) => boolean;
  readonly spell: (field: DescField) => string;
}

const protoName = ({ name }: DescField): string => name;
const noKeys = (): boolean => false;
const STYLES = new Map<PlanOptions["mapKeys"], MaskStyle>([
  ["always", { allowsKey: () => true, spell: protoName }],
  // JSON cannot carry the name `label_0`. It can carry `label0`, which is that field's JSON name.
  [
    "json-safe",
    {
      allowsKey: survivesJson,
      spell: ({ name, jsonName }) => (survivesJson(name) ? name : afterJson(jsonName)),
    },
  ],
  ["never", { allowsKey: noKeys, spell: protoName }],
]);

/** The style for a value of the option `mapKeys`. */
export function maskStyle(mapKeys: PlanOptions["mapKeys"] = "always"): MaskStyle {
  const style = STYLES.get(mapKeys);
  if (style !== undefined) return style;
  throw new FieldwiseError("INVALID_ARGUMENT", `mapKeys must be one of ${[...STYLES.keys()].join(", ")}`);
}

/** The narrowest mask that makes the edits. If it would pass the limits on a mask's size, it names maps whole. */
export function maskToSend(edits: readonly Edit[], style: MaskStyle): string[] {
  if (sendsExtension(edits)) return ["*"];
  const paths = maskPaths(edits, "", style, []);
  return passedLimit(paths) === undefined ? paths : maskPaths(edits, "", { ...style, allowsKey: noKeys }, []);
}

/** Live with the edits that are sent. It keeps live's identifier, etag and unknown fields. */
export function patchToSend(rules: MessageRules, live: RawMessage, { edits, draft }: Outcome): RawValue {
  const sent = edits.filter(({ at }) => !at.field.identifier).map(asSent);
  const sendsAll = edits.every((edit, i) => edit === sent[i]);
  return copyMessage(rules, undefined, sendsAll ? draft : withEdits(rules, live, sent));
}

/** An IMMUTABLE secret is not sent: live does not show whether it differs, and the update would fail if it did. */
function isSent(edit: Edit): boolean {
  if (edit.significance !== Significance.Unverifiable) return edit.significance === Significance.Real;
  return edit.parts.length > 0 ? edit.parts.some(isSent) : !isImmutable(edit);
}

function asSent(edit: Edit): Edit {
  const { at, before, after, parts, elements } = edit;
  if (!isSent(edit)) return { ...edit, after: before };
  const sent = parts.map(asSent);
  if (elements === undefined && sent.every((part, i) => part === parts[i])) return edit;
  if (!isCollection(edit))
    return { ...edit, after: at.field.message && withEdits(at.field.message, before, sent) };
  if (at.field.shape === "map") return { ...edit, after: withEntries(before, sent) };
  const list = withElements(after.slice(), sent);
  if (elements === undefined) return { ...edit, after: list };
  // A new element goes as it was given, because the server may know its unknown fields.
  const toSend = (element: RawMessage, i: number): RawMessage =>
    elements.sources[i] === NEW_ELEMENT ? elements.sent[i] : withKeyOf(elements.sent[i], element, at.field);
  return { ...edit, after: list.map(toSend) };
}

/** Gives an element desired's list key, which the merge may have ignored, so that the server pairs as the plan did. */
function withKeyOf(desired: RawMessage, element: RawMessage, { message, listKey }: FieldRules): RawMessage {
  if (message === undefined || listKey === undefined) return element;
  const key = read(desired, listKey);
  if (key === read(element, listKey) || (listKey.outputOnly && isBlank(listKey, key))) return element;
  const keyed = shallowCopy(message, element);
  write(keyed, listKey, key);
  return keyed;
}

function maskPaths(edits: readonly Edit[], prefix: string, style: MaskStyle, paths: string[]): string[] {
  for (const edit of edits) {
    if (!isSent(edit)) continue;
    const { field, subscript } = edit.at;
    const path = prefix + (subscript === undefined ? style.spell(field.desc) : quoteMaskKey(subscript));
    const goesOn =
      isDivisible(edit) && (isCollection(edit) ? takesKeys(edit, style) : !sendsExtension(edit.parts));
    if (goesOn) maskPaths(edit.parts, `${path}.`, style, paths);
    else paths.push(path);
  }
  return paths;
}

/** No path can name an extension, so the mask has to cover its whole message. */
function sendsExtension(edits: readonly Edit[]): boolean {
  return edits.some((edit) => edit.at.field.extension !== undefined && isSent(edit));
}

/** Whether a mask can name the changed entries of a collection, rather than all of it. */
function takesKeys({ at, parts, before, after }: Edit, { allowsKey }: MaskStyle): boolean {
  const { desc } = at.field;
  if (desc.fieldKind !== "map" || desc.mapKey === ScalarType.BOOL) return false;
  const keys = parts.filter(isSent).map((part) => String(part.at.subscript));
  return keys.every(allowsKey) && respelledKeys(keys, before, after).size === 0;
}
