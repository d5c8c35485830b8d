import type { DescField, DescMessage, ScalarType } from "@bufbuild/protobuf";
import { isOciModel } from "../../apis/oci/model.js";
import { isWrapped } from "../../cli/io/oci.js";
import { type Entry, isBare, isNull, type Mapping, type Node, type Placed } from "../syntax/node.js";
import { readMapKey } from "./scalars.js";

/** A name or a subscript. The stock `parsePath` refuses some integer keys. */
const STEP = /(\w+)|\[([-\w]+)\]|\["((?:[^"\\]|\\.)*)"\]/gs;

const indexes = new WeakMap<Mapping, Map<string, Entry>>();

/** Where a violation's path is in a document that was read as `desc`, or else its nearest ancestor. */
export function locate(desc: DescMessage, root: Node, path: string): Placed {
  let found: Placed & { value: Node } = { offset: root.offset, value: unwrap(desc, root) };
  let field: DescField | undefined;
  for (const [, name, bare, quoted] of path.matchAll(STEP)) {
    const node = found.value;
    let next: typeof found | undefined;
    if (node.kind === "list") {
      const item = node.items[Number(bare)];
      next = item && { offset: item.offset, value: item };
    } else if (node.kind === "mapping" && name !== undefined) {
      const parent: DescMessage = field?.message ?? desc;
      const oneof = parent.oneofs.find((member) => member.name === name);
      field = parent.fields.find((member) => member.name === name);
      next = entryFor(node, field ? [field] : (oneof?.fields ?? []));
      // OCI's JSON has no key for a subtype: its properties stand beside `type`.
      if (isOciModel(parent) && field?.oneof && !node.isTxtpb) next = found;
    } else if (node.kind === "mapping" && field?.fieldKind === "map") {
      next = entriesByKey(node, field.mapKey).get(bare ?? unescapeKey(quoted));
    }
    if (next === undefined) break;
    found = next;
  }
  return found;
}

function unwrap(desc: DescMessage, root: Node): Node {
  if (!isOciModel(desc) || root.kind !== "mapping" || !isWrapped(desc, root)) return root;
  return root.entries.find(({ key }) => key === "data")?.value ?? root;
}

function entryFor(node: Mapping, fields: readonly DescField[]): Entry | undefined {
  const entries = node.entries.filter(({ value }) => isBare(value) || !isNull(value));
  const spells = (key: string, { name, jsonName }: DescField): boolean =>
    key === jsonName || key.replaceAll("-", "_") === name;
  return entries.find(({ key }) => fields.some((field) => spells(key, field)));
}

function unescapeKey(text = ""): string {
  return text.replace(/\\(.)/g, (_, char) => (char === "n" ? "\n" : char === "r" ? "\r" : char));
}

/** Indexed once, since a large map may have a violation in every entry. */
function entriesByKey(node: Mapping, keyType: ScalarType): Map<string, Entry> {
  let index = indexes.get(node);
  if (index === undefined) {
    index = new Map(node.entries.toReversed().map((entry) => [String(readMapKey(keyType, entry)), entry]));
    indexes.set(node, index);
  }
  return index;
}
