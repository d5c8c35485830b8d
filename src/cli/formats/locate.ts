import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { InvalidPathError, type Path, parsePath } from "@bufbuild/protobuf/reflect";
import type { Entry, Mapping, Node, Placed } from "../document/node.js";
import { fold } from "../suggest.js";
import { readMapKey } from "./scalars.js";

const indexes = new WeakMap<Mapping, Map<unknown, Entry>>();

/** Where a violation's path is in a document that was read as `desc`, or else its nearest ancestor. */
export function locate(desc: DescMessage, root: Node, path: string): Placed {
  let place: Placed = root;
  let node = root;
  let keyType = ScalarType.STRING;
  for (const step of stepsOf(desc, path)) {
    let found: Pick<Entry, "offset" | "value"> | undefined;
    if (step.kind === "list_sub") {
      const item = node.kind === "list" ? node.items[step.index] : undefined;
      found = item && { offset: item.offset, value: item };
    } else if (node.kind === "mapping" && step.kind === "map_sub") {
      found = entriesByKey(node, keyType).get(step.key);
    } else if (node.kind === "mapping" && step.kind === "oneof") {
      found = entryFor(node, step.fields) ?? entryFor(node, [{ name: step.name, jsonName: step.name }]);
    } else if (node.kind === "mapping" && step.kind === "field") {
      found = entryFor(node, [step]);
      if (step.fieldKind === "map") keyType = step.mapKey;
      // OCI's JSON has a subtype's properties beside its `type`, not under a key.
      if (!found && step.oneof && entryFor(node, [{ name: step.oneof.name, jsonName: step.oneof.name }]))
        continue;
    }
    if (!found) break;
    place = found;
    node = found.value;
  }
  return place;
}

function stepsOf(desc: DescMessage, path: string): Path {
  try {
    return parsePath(desc, path);
  } catch (error) {
    if (error instanceof InvalidPathError) return [];
    throw error;
  }
}

function entryFor(node: Mapping, fields: readonly Pick<DescField, "name" | "jsonName">[]): Entry | undefined {
  return (
    node.entries.find(({ key }) => fields.some(({ name, jsonName }) => key === name || key === jsonName)) ??
    node.entries.find(({ key }) => fields.some(({ name }) => fold(key) === fold(name)))
  );
}

/** Indexed once, since a large map may have a violation in every entry. */
function entriesByKey(node: Mapping, keyType: ScalarType): Map<unknown, Entry> {
  let index = indexes.get(node);
  if (index === undefined) {
    index = new Map(node.entries.toReversed().map((entry) => [readMapKey(keyType, entry), entry]));
    indexes.set(node, index);
  }
  return index;
}
