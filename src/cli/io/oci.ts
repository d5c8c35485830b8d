// Gives a document in OCI's JSON the shape of protobuf's, so that one reader checks and locates both.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { isCliWrapper } from "../../apis/oci/from-json.js";
import { isOciModel, modelOf, type ObjectModel, type UnionModel } from "../../apis/oci/model.js";
import { quote } from "../../core/index.js";
import {
  type Entry,
  fail,
  fold,
  isNear,
  isNull,
  type Mapping,
  type Node,
  readString,
  sample,
} from "../../text/index.js";

/** Reshapes a model, which may stand under `data` as in the `oci` CLI's output. */
export function reshapeOci(desc: DescMessage, root: Node): Node {
  const entries = root.kind === "mapping" ? root.entries : [];
  const isWrapped = isCliWrapper(
    desc,
    entries.map(({ key }) => key),
  );
  return reshape(desc, (isWrapped && entries.find(({ key }) => key === "data")?.value) || root);
}

/** What has the wrong shape stays as it is, for the reader to refuse. */
function reshape(desc: DescMessage | undefined, node: Node): Node {
  if (desc === undefined || node.kind !== "mapping" || !isOciModel(desc)) return node;
  const model = modelOf(desc);
  return model.kind === "union" ? union(model, node) : object(model, node, model.type);
}

function union({ subtypes }: UnionModel, node: Mapping): Node {
  const known = [...subtypes.keys()];
  const entry = typeEntry(node, sample(known));
  const type = readString(entry.value);
  const member = subtypes.get(type);
  // The service adds types too, and a new one may well differ in one letter, as CPU does from GPU.
  const meant = known.find((name) => isNear(name, type, fold(name).length === fold(type).length ? 0 : 1));
  if (!member && meant) fail(entry, `unknown type ${quote(type)}; did you mean ${meant}?`);
  const model = member && modelOf(member.message);
  const value = model?.kind === "object" ? object(model, node, type) : node;
  return { ...node, entries: [{ key: member?.name ?? "unrecognized_type", offset: entry.offset, value }] };
}

/** `type` is the value of the property of that name, if the model is a subtype. */
function object(model: ObjectModel, node: Mapping, type: string | undefined): Node {
  if (type !== undefined) {
    const { value } = typeEntry(node, type);
    if (readString(value) !== type) fail(value, `expected the type ${type}`);
  }
  const entries: Entry[] = [];
  const unrecognized: Entry[] = [];
  for (const entry of node.entries) {
    const field = model.bySpelling.get(entry.key);
    if (field) entries.push({ ...entry, key: field.jsonName, value: property(field, entry.value) });
    else if (entry.key !== "type" || type === undefined) {
      refuseSlip(entry, node, model);
      if (!isNull(entry.value)) unrecognized.push(entry);
    }
  }
  const [first] = unrecognized;
  if (first)
    entries.push({
      key: "unrecognized_properties",
      offset: first.offset,
      value: { ...node, entries: unrecognized },
    });
  return { ...node, entries };
}

function property({ fieldKind, message }: DescField, node: Node): Node {
  if (fieldKind === "list" && node.kind === "list")
    return { ...node, items: node.items.map((item) => reshape(message, item)) };
  if (fieldKind === "map" && node.kind === "mapping")
    return {
      ...node,
      entries: node.entries.map((entry) => ({ ...entry, value: reshape(message, entry.value) })),
    };
  return fieldKind === "message" ? reshape(message, node) : node;
}

function typeEntry(node: Mapping, choices: string): Entry {
  const [entry, repeat] = node.entries.filter(({ key }) => key === "type");
  if (repeat && !repeat.merged) fail(repeat, 'duplicate key "type"');
  return entry ?? fail(node, `this object needs a "type": ${choices}`);
}

/** The service adds properties, so unknown ones are kept. A letter or two away from a missing one, it is a slip. */
function refuseSlip(entry: Entry, node: Mapping, { properties, bySpelling }: ObjectModel): void {
  for (const field of properties) {
    if (!isNear(field.name, entry.key, field.name.length < 16 ? 1 : 2)) continue;
    if (node.entries.some(({ key }) => bySpelling.get(key) === field)) continue;
    fail(entry, `unknown key ${quote(entry.key)} in ${field.parent.name}; did you mean ${field.jsonName}?`);
  }
}
