// From a document to the plain JSON that `fromOciJson` takes, and from its errors back to the document.
import { type DescField, type DescMessage, type Message, ScalarType } from "@bufbuild/protobuf";
import { fromOciJson, isCliWrapper } from "../../apis/oci/from-json.js";
import { isOciModel, modelOf } from "../../apis/oci/model.js";
import { FieldwiseError, quote } from "../../core/index.js";
import {
  BARE_MESSAGE,
  type Entry,
  fail,
  fold,
  isBare,
  isNear,
  isNull,
  isScalar,
  type Mapping,
  type Node,
  readString,
  readUntyped,
  type Scalar,
} from "../../text/index.js";
import { asFieldwiseError, atPath } from "../errors.js";

/** Reads a document in OCI's JSON shape. A `FieldwiseError` has the property's path, and its offset in the text. */
export function readOci(desc: DescMessage, root: Node): Message {
  const json = plain(root, "", desc);
  try {
    return fromOciJson(desc, json);
  } catch (cause) {
    const { code, message, path = "" } = asFieldwiseError(cause);
    throw new FieldwiseError(code, message, { path, offset: follow(root, path).offset, cause });
  }
}

/** Whether a document is the `oci` CLI's output, which has the model under `data`. */
export function isWrapped(desc: DescMessage, root: Mapping): boolean {
  const keys = root.entries.map(({ key }) => key);
  return isCliWrapper(desc, keys);
}

/** `type` is what the schema expects of the node, or of each of its items, if it says. */
function plain(node: Node, path: string, type: DescMessage | DescField | undefined): unknown {
  if (node.kind === "list") return node.items.map((item, index) => plain(item, `${path}[${index}]`, type));
  if (node.kind !== "mapping") return within(path, () => scalar(node, type));
  const isMap = type?.kind === "field" && type.fieldKind === "map";
  const desc = type?.kind === "field" ? type.message : type;
  const properties =
    desc && !isMap && isOciModel(desc) ? within(path, () => propertiesOf(desc, node)) : undefined;
  const members = new Map<string, unknown>();
  for (const entry of node.entries) {
    const { key } = entry;
    const inner = path === "" ? key : `${path}.${key}`;
    if (members.has(key)) {
      if (entry.merged) continue;
      within(inner, () => fail(entry, `duplicate key ${quote(key)}`));
    }
    if (properties && !properties.has(key)) within(inner, () => refuseSlip(entry, node, properties));
    if (isBare(entry.value) && properties?.get(key)?.fieldKind === "message")
      within(inner, () => fail(entry, BARE_MESSAGE));
    const isWrapper = path === "" && key === "data" && desc !== undefined && isWrapped(desc, node);
    members.set(
      key,
      plain(entry.value, inner, isMap ? (desc ?? type) : isWrapper ? desc : properties?.get(key)),
    );
  }
  return Object.fromEntries(members);
}

function scalar(node: Scalar, type: DescMessage | DescField | undefined): unknown {
  const isText = type?.kind === "field" && type.scalar === ScalarType.STRING;
  return isText && !isNull(node) ? readString(node) : readUntyped(node);
}

function propertiesOf(desc: DescMessage, node: Mapping): ReadonlyMap<string, DescField> | undefined {
  const model = modelOf(desc);
  if (model.kind === "object") return model.bySpelling;
  const type = node.entries.find(({ key }) => key === "type")?.value;
  if (type === undefined || !isScalar(type)) return undefined;
  const subtype = model.subtypes.get(type.text);
  if (subtype) return propertiesOf(subtype.message, node);
  // The service adds types too, and a new one may well differ in one letter, as CPU does from GPU.
  const meant = [...model.subtypes.keys()].find((known) =>
    isNear(known, type.text, fold(known).length === fold(type.text).length ? 0 : 1),
  );
  return meant ? fail(type, `unknown type ${quote(type.text)}; did you mean ${meant}?`) : undefined;
}

/** The service adds properties, so unknown ones are kept. A letter or two away from a missing one, it is a slip. */
function refuseSlip(entry: Entry, node: Mapping, properties: ReadonlyMap<string, DescField>): void {
  for (const field of properties.values()) {
    if (!isNear(field.name, entry.key, field.name.length < 16 ? 1 : 2)) continue;
    if (node.entries.some(({ key }) => properties.get(key) === field)) continue;
    fail(entry, `unknown key ${quote(entry.key)} in ${field.parent.name}; did you mean ${field.jsonName}?`);
  }
}

function within<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw atPath(error, path);
  }
}

/** The node at a path such as `data.errors[1]` or `tags["a.b"]`, or else its nearest ancestor. */
function follow(root: Node, path: string): Node {
  let node = root;
  for (const [name, subscript] of path.matchAll(/[\w-]+|\[(\d+|"(?:[^"\\]|\\.)*")\]/g)) {
    const step = subscript === undefined ? name : JSON.parse(subscript);
    if (node.kind === "list") node = node.items[step] ?? node;
    else if (node.kind === "mapping") node = node.entries.find(({ key }) => key === step)?.value ?? node;
  }
  return node;
}
