import { type DescMessage, type MessageShape, type Registry, ScalarType } from "@bufbuild/protobuf";
import { assertSchema, FieldwiseError } from "../../core/index.js";
import { NO_FIELDS, passedLimit, quoteMaskKey } from "../../mask/index.js";
import { copyMessage, Location, type Parent } from "../../message/index.js";
import { type MessageRules, messageRules, resolveOptions } from "../../schema/index.js";
import { type Mention, type MessageMention, maskableMentionsIn } from "./mentions.js";
import { overlayMessage } from "./overlay.js";
import { readPartialJson } from "./read-json.js";

/** A message and the mask that says what to take from it. */
export interface JsonPatch<T> {
  readonly patch: T;
  readonly paths: string[];
}

/** Options of `patchFromJson`. */
export interface JsonPatchOptions {
  /** Types that an Any may hold, beyond those in the schema's file and its imports. */
  readonly registry?: Registry | undefined;
}

const rulesByRegistry = new WeakMap<Registry | DescMessage, WeakMap<DescMessage, MessageRules>>();

/**
 * Reads the parsed body of a REST PATCH as a JSON merge patch (RFC 7396): what it mentions is written, also `false`,
 * `0` and `""`; `null` clears; messages, maps and Structs merge. An empty body gives no paths, which `applyUpdate`
 * refuses. Throws MALFORMED_TEXT or LIMIT_EXCEEDED, with the field's path and never its value.
 *
 * @example
 * const { patch, paths } = patchFromJson(ClusterSchema, { description: "", labels: { team: null } });
 * clusters.applyUpdate(stored, patch, paths); // paths is ["description", "labels.team"]
 */
export function patchFromJson<Desc extends DescMessage>(
  schema: Desc,
  body: unknown,
  options: JsonPatchOptions = {},
): JsonPatch<MessageShape<Desc>> {
  const rules = rulesFor(schema, options);
  const document = readPartialJson(rules, body);
  const given = maskableMentionsIn(rules, document);
  const paths: string[] = [];
  addFieldPaths(given, undefined, "", paths);
  const limit = passedLimit(paths);
  if (limit !== undefined)
    throw new FieldwiseError("LIMIT_EXCEEDED", `the body needs a mask past the limit of ${limit}`);
  if (!document.holdsNull) return { patch: document.message as MessageShape<Desc>, paths };
  // A null in a Struct asks for a deletion, so it must not be in the patch.
  const { value } = overlayMessage(rules, undefined, undefined, { given });
  return { patch: copyMessage(rules, undefined, value), paths };
}

function rulesFor(schema: DescMessage, { registry }: JsonPatchOptions): MessageRules {
  assertSchema("patchFromJson", schema);
  const known = rulesByRegistry.get(registry ?? schema) ?? new WeakMap<DescMessage, MessageRules>();
  const rules = known.get(schema) ?? messageRules(schema, resolveOptions(schema, { registry }));
  rulesByRegistry.set(registry ?? schema, known.set(schema, rules));
  return rules;
}

function addFieldPaths({ fields }: MessageMention, parent: Parent, prefix: string, paths: string[]): void {
  for (const [field, mention] of fields) {
    const at = new Location(parent, field);
    const path = prefix + field.desc.name;
    if (field.extension) refuse(at, "is an extension, which no mask can name");
    if (
      mention.kind === "entries" &&
      field.desc.fieldKind === "map" &&
      field.desc.mapKey === ScalarType.BOOL
    ) {
      // The path has to name the map whole, which would delete a key that the body does not mention.
      if (mention.entries.size < 2)
        refuse(at, "has bool keys, which no mask can name; give both, or null for one to delete");
      paths.push(path);
    } else {
      addPaths(mention, at, path, paths);
    }
  }
}

function addPaths(mention: Mention, at: Location, path: string, paths: string[]): void {
  const count = paths.length;
  if (mention.kind === "message") {
    addFieldPaths(mention, at, `${path}.`, paths);
  } else if (mention.kind === "entries") {
    for (const [key, entry] of mention.entries)
      addPaths(entry, at.element(key), `${path}.${quoteMaskKey(key)}`, paths);
  } else {
    paths.push(path);
  }
  if (paths.length === count) paths.push(`${path}.${NO_FIELDS}`);
}

function refuse(at: Location, problem: string): never {
  throw new FieldwiseError("MALFORMED_TEXT", `${at.label}: ${problem}`, { path: at.path });
}
