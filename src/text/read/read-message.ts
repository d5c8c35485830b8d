// From a document to a message, by the rules of protobuf's JSON mapping.
import {
  type DescExtension,
  type DescField,
  type DescMessage,
  type Message,
  type Registry,
  setExtension,
} from "@bufbuild/protobuf";
import {
  type Path,
  pathToString,
  protoSnakeCase,
  type ReflectMessage,
  reflect,
} from "@bufbuild/protobuf/reflect";
import { atPath } from "../../cli/errors.js";
import { MAX_DEPTH, quote } from "../../core/index.js";
import { hasBehavior } from "../../schema/index.js";
import { extensionByKey, extensionHolder, fieldByKey, fieldByTextName } from "../fields.js";
import { advice } from "../suggest.js";
import {
  conceal,
  type Entry,
  expected,
  fail,
  isBare,
  isNull,
  isTxtpb,
  type Mapping,
  type Node,
} from "../syntax/node.js";
import { readEnum, readMapKey, readScalar } from "./scalars.js";
import { hasOwnForm, readWellKnown } from "./well-known.js";

/** What is wrong with `key:` alone, for a message field. */
export const BARE_MESSAGE = "has no value; write {} for an empty message, or null to leave it unset";

/** Reads a document as a message. A `FieldwiseError` has the field's path, and its offset in the text. */
export function readMessage(desc: DescMessage, root: Node, registry: Registry): Message {
  const reader = new MessageReader(registry);
  try {
    return reader.message(desc, root).message;
  } catch (error) {
    throw atPath(error, pathToString(reader.path));
  }
}

/** One walk over a document. A failure leaves `path` at the field that failed. */
export class MessageReader {
  readonly path: Path = [];
  private depth = 0;

  constructor(readonly registry: Registry) {}

  message(desc: DescMessage, node: Node): ReflectMessage {
    if (++this.depth > MAX_DEPTH)
      fail(node, `messages nest past the limit of ${MAX_DEPTH}`, "LIMIT_EXCEEDED");
    const target = reflect(desc, undefined, false);
    if (hasOwnForm(desc) && !isTxtpb(node)) readWellKnown(this, target, node);
    else this.fields(target, node.kind === "mapping" ? node : expected(`an object (${desc.name})`, node));
    this.depth--;
    return target;
  }

  /** Reads `node` into a field of `target`. */
  field(target: ReflectMessage, field: DescField, node: Node): void {
    if (field.fieldKind === "list") {
      if (node.kind !== "list") expected("a list", node);
      const list = target.get(field);
      node.items.forEach((item, index) => {
        this.path.push({ kind: "list_sub", index });
        list.add(this.value(field, item));
        this.path.pop();
      });
    } else if (field.fieldKind === "map") {
      if (node.kind !== "mapping") expected("an object of keys and values", node);
      const map = target.get(field);
      for (const entry of node.entries) {
        const key = readMapKey(field.mapKey, entry);
        this.path.push({ kind: "map_sub", key });
        if (!map.has(key)) map.set(key, this.value(field, entry.value));
        else if (!entry.merged) fail(entry, `duplicate key ${quote(entry.key)}`);
        this.path.pop();
      }
    } else {
      target.set(field, this.value(field, node));
    }
  }

  private value(field: DescField, node: Node): unknown {
    if (field.message) return this.message(field.message, node);
    return field.enum ? readEnum(field.enum, node) : readScalar(field.scalar, node);
  }

  private fields(target: ReflectMessage, node: Mapping): void {
    const seen = new Map<number, Entry>();
    const { desc } = target;
    for (const entry of node.entries) {
      const { key } = entry;
      const field =
        (node.isTxtpb ? fieldByTextName : fieldByKey)(desc, key) ??
        extensionByKey(desc, key, this.registry) ??
        fail(entry, `unknown key ${quote(key)} in ${desc.name}${keyAdvice(desc, key, node)}`);
      this.path.push(field);
      const earlier = seen.get(field.number);
      if (!earlier) {
        seen.set(field.number, entry);
        this.entry(target, field, entry);
      } else if (!entry.merged) {
        const spelling = earlier.key === entry.key ? "" : `, which is also given as ${quote(earlier.key)}`;
        fail(entry, `duplicate key ${quote(entry.key)}${spelling}`);
      }
      this.path.pop();
    }
  }

  private entry(target: ReflectMessage, field: DescField | DescExtension, entry: Entry): void {
    const given = valueFor(field, entry);
    if (given === undefined) return;
    const node = isSecret(field) ? conceal(given) : given;
    if (field.kind === "extension") {
      const holder = extensionHolder(field);
      this.field(holder.message, holder.field, node);
      setExtension(target.message, field, holder.value());
      return;
    }
    const rival = field.oneof && target.oneofCase(field.oneof);
    if (rival) fail(entry, `cannot be set together with ${rival.name}: ${rival.oneof?.name} is a oneof`);
    this.field(target, field, node);
  }
}

function isSecret(field: DescField | DescExtension): boolean {
  return field.proto.options?.debugRedact || (field.kind === "field" && hasBehavior(field, "INPUT_ONLY"));
}

/** What to read for a field, or undefined if a null leaves it unset. */
function valueFor(field: DescField | DescExtension, entry: Entry): Node | undefined {
  const node = entry.value;
  if (!isNull(node)) return node;
  if (field.fieldKind === "list" || field.fieldKind === "map") return undefined;
  const type = (field.message ?? field.enum)?.typeName;
  if (type === "google.protobuf.Value" || type === "google.protobuf.NullValue") return node;
  if (field.enum?.values.some(({ name }) => node.kind === "plain" && name === node.text)) return node;
  if (!isBare(node)) return undefined;
  const isObject = field.message && (!hasOwnForm(field.message) || type === "google.protobuf.Struct");
  // Nobody names a member of a oneof in order to leave it out.
  if (isObject && field.oneof) return { kind: "mapping", offset: entry.offset, entries: [] };
  if (isObject) fail(entry, BARE_MESSAGE);
  if (field.oneof) fail(entry, "has no value; give one, or write null to leave it unset");
  return undefined;
}

/** The end of a message about an unknown key, in the spelling that the key itself uses. */
function keyAdvice(desc: DescMessage, key: string, { isTxtpb }: Mapping): string {
  if (desc.proto.reservedName.includes(protoSnakeCase(key)))
    return "; the schema has removed that field, and reserves its name";
  const spell = (field: DescField): string => (isTxtpb || key.includes("_") ? field.name : field.jsonName);
  const oneof = desc.oneofs.find(({ name, localName }) => key === name || key === localName);
  if (oneof) return `; that is a oneof, so write one of ${oneof.fields.map(spell).join(", ")} in its place`;
  return advice(key, desc.fields.map(spell));
}
