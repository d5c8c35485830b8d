// Lays what a document mentions over a live resource, and finds the mask that writes just that.
import { setEntry } from "../../core/index.js";
import { below, branch, EACH, type MaskTree, NAMED, type Step } from "../../mask/index.js";
import {
  asObject,
  fieldOf,
  getEntry,
  hasEntries,
  isEmpty,
  Location,
  mapEntries,
  type Parent,
  type RawList,
  type RawMap,
  type RawMessage,
  type RawValue,
  read,
  shallowCopy,
  write,
} from "../../message/index.js";
import type { MessageRules } from "../../schema/index.js";
import { findCounterparts } from "./counterparts.js";
import {
  type ElementsMention,
  type EntriesMention,
  type Mention,
  type MessageMention,
  valuesAt,
} from "./mentions.js";

/** What is said about one place in a resource. */
interface Layers<Said extends Mention = Mention> {
  readonly given: Said | undefined;
  /** What the last applied document said. It is cleared unless `given` says it too. */
  readonly earlier?: Said | undefined;
  /** What keeps its live value, whatever the documents say. */
  readonly ignored?: MaskTree | undefined;
}

/** A value with the documents laid over it. It is a draft that shares parts with both. */
interface Overlay<Value = RawValue> {
  readonly value: Value;
  /** Covers what the documents mention. It goes into Structs, but into no other leaf. */
  readonly mask: MaskTree;
}

const CLEARED: Overlay = { value: undefined, mask: NAMED };

/** Lays the documents over a message, or over nothing. */
export function overlayMessage(
  rules: MessageRules,
  at: Parent,
  live: RawMessage | undefined,
  layers: Layers<MessageMention>,
): Overlay<RawMessage> {
  const { given, ignored } = layers;
  // An Any that holds another type has nothing to merge with.
  const isAlike = (other: RawMessage): boolean =>
    !rules.payload || !given || fieldOf(other, rules.payload) === fieldOf(given.message, rules.payload);
  const earlier = layers.earlier && isAlike(layers.earlier.message) ? layers.earlier : undefined;
  const value = shallowCopy(rules, live && isAlike(live) ? live : rules.empty);
  const children = new Map<Step, MaskTree>();
  for (const field of keysOfBoth(given?.fields, earlier?.fields)) {
    const before = read(value, field);
    const laid = overlayValue(new Location(at, field), before, {
      given: given?.fields.get(field),
      earlier: earlier?.fields.get(field),
      // A new message has no live values to keep.
      ignored: live && ignored && below(ignored, field.desc),
    });
    if (laid === undefined) continue;
    children.set(field.desc, laid.mask);
    // To clear a member that is not the oneof's case must not clear the one that is.
    if (before !== undefined || laid.value !== undefined) write(value, field, laid.value);
  }
  return { value, mask: branch(children) };
}

/** Gives undefined where the live value is left alone. */
function overlayValue(at: Location, live: RawValue, layers: Layers): Overlay | undefined {
  const { given, earlier, ignored } = layers;
  if (ignored !== undefined && ignored.children === undefined) return undefined;
  if (given === undefined) return earlier && withdraw(at, live, earlier, ignored);
  switch (given.kind) {
    case "value":
      // A null clears everything in live except the ignored parts.
      if (given.value === undefined && ignored && live !== undefined && at.subscript === undefined)
        return withdraw(at, live, valuesAt(at, live), ignored);
      return { value: given.value, mask: NAMED };
    case "message": {
      const laid = overlayMessage(given.rules, at, live, { given, earlier: ofKind(given, earlier), ignored });
      return given.rules.isLeaf ? { ...laid, mask: NAMED } : laid;
    }
    case "entries":
      return overlayEntries(at, live, { given, earlier: ofKind(given, earlier), ignored });
    case "elements":
      return { value: overlayElements(at, live, given, ofKind(given, earlier), ignored), mask: NAMED };
  }
}

function overlayEntries(
  at: Location,
  live: RawValue,
  { given, earlier, ignored }: Layers<EntriesMention>,
): Overlay<RawMap> {
  const isMap = at.field.shape === "map" && at.subscript === undefined;
  const value = mapEntries(asObject(live) ?? {}, (entry) => entry);
  const children = new Map<Step, MaskTree>();
  for (const key of keysOfBoth(given?.entries, earlier?.entries)) {
    const laid = overlayValue(isMap ? at.element(key) : at, getEntry(value, key), {
      given: given?.entries.get(key),
      earlier: earlier?.entries.get(key),
      ignored: ignored && below(ignored, key),
    });
    if (laid === undefined) continue;
    children.set(key, laid.mask);
    if (laid.value === undefined) delete value[key];
    else setEntry(value, key, laid.value);
  }
  return { value, mask: branch(children) };
}

/** A list has exactly the given elements, each laid over the live one that it stands for. */
function overlayElements(
  at: Location,
  live: RawList,
  given: ElementsMention,
  earlier: ElementsMention | undefined,
  ignoredInList: MaskTree | undefined,
): RawList {
  const ignored = ignoredInList && below(ignoredInList, EACH);
  // Pairing tries an element over a candidate. Without this memo, each level of nested lists would double the work.
  const tried = new Map<MessageMention, { source: number | undefined; value: RawMessage }>();
  const layOver = (element: MessageMention, source: number | undefined, old?: MessageMention): RawMessage => {
    const known = tried.get(element);
    if (known !== undefined && known.source === source && old === undefined) return known.value;
    const base = source === undefined ? undefined : live[source];
    const layers = { given: element, earlier: old, ignored };
    const { value } = overlayMessage(element.rules, at.element(source ?? 0), base, layers);
    tried.set(element, { source, value });
    return value;
  };
  const sources = findCounterparts(at, live, given.elements, ignored, layOver);
  const earlierSources = earlier ? findCounterparts(at, live, earlier.elements, ignored, layOver) : [];
  const earlierBySource = new Map(earlierSources.map((source, index) => [source, earlier?.elements[index]]));
  earlierBySource.delete(undefined);
  return given.elements.map((element, i) => layOver(element, sources[i], earlierBySource.get(sources[i])));
}

/** Clears what only the last applied document mentions. What others have put beside it stays. */
function withdraw(
  at: Location,
  live: RawValue,
  earlier: Mention,
  ignored: MaskTree | undefined,
): Overlay | undefined {
  const { field, subscript } = at;
  if (earlier.kind === "value") {
    // If the last document had `null` here, someone else has set the live value, and it stays. If it had a value, even
    // `false` or an empty list, the field is cleared.
    const wasNull = earlier.value === undefined && (field.zero === undefined || field.shape === "map");
    return wasNull ? undefined : CLEARED;
  }
  if (earlier.kind === "elements") return CLEARED;
  if (live === undefined) return undefined;
  if (earlier.kind === "entries") {
    if (asObject(live) === undefined) return CLEARED;
    const laid = overlayEntries(at, live, { given: undefined, earlier, ignored });
    return hasEntries(laid.value) || (field.shape === "map" && subscript === undefined) ? laid : CLEARED;
  }
  // A map entry, a oneof's member or a leaf that the last document mentioned is removed whole.
  if (subscript !== undefined || field.oneof !== undefined || earlier.rules.isLeaf) return CLEARED;
  const laid = overlayMessage(earlier.rules, at, live, { given: undefined, earlier, ignored });
  return canStay(earlier.rules, live, laid.value) ? laid : CLEARED;
}

/** Whether what is left of a message has a field set, and still has the REQUIRED fields that live has. */
function canStay({ writable }: MessageRules, live: RawMessage, rest: RawMessage): boolean {
  const kept = writable.filter((field) => !isEmpty(field, read(rest, field)));
  const required = writable.filter((field) => field.required && !isEmpty(field, read(live, field)));
  return kept.length > 0 && required.every((field) => kept.includes(field));
}

function ofKind<Said extends Mention>(given: Said, other: Mention | undefined): Said | undefined {
  return other?.kind === given.kind ? (other as Said) : undefined;
}

function keysOfBoth<Key>(a: ReadonlyMap<Key, unknown> | undefined, b: typeof a): Iterable<Key> {
  return a && b ? new Set([...a.keys(), ...b.keys()]) : ((a ?? b)?.keys() ?? []);
}
