// Masks as sets of fields. Each function throws INVALID_MASK for a path that does not fit the schema.
import type { DescField, DescMessage, MessageShape } from "@bufbuild/protobuf";
import { FieldwiseError } from "../core/index.js";
import { isSticky, isStruct, resolveOptions, type SchemaOptions } from "../schema/index.js";
import { parseValidMask } from "./parse.js";
import { EACH, type Step } from "./path.js";
import {
  below,
  branch,
  collect,
  type MaskTree,
  namedKeys,
  treePaths,
  uncovered,
  union,
  WHOLE,
} from "./tree.js";
import type { CheckedMask, CheckedPath, Mask } from "./types.js";

/** The options of a resource that decide which of its fields are sticky. */
type Behaviors = Pick<SchemaOptions, "behaviors" | "registry">;

/**
 * The same mask in proto names, sorted, without duplicates or paths that another one covers.
 *
 * @example
 * normalizeMask(ClusterSchema, ["labels.env", "createTime", "labels"]); // ["create_time", "labels"]
 */
export function normalizeMask<Desc extends DescMessage, const M extends Mask = Mask>(
  schema: Desc,
  mask: CheckedMask<MessageShape<Desc>, M>,
): string[] {
  return normalPaths(parseValidMask(schema, mask));
}

/**
 * The normalized mask of what either mask covers.
 *
 * @example
 * unionMasks(ClusterSchema, ["labels.env"], ["description"]); // ["description", "labels.env"]
 */
export function unionMasks<
  Desc extends DescMessage,
  const A extends Mask = Mask,
  const B extends Mask = Mask,
>(schema: Desc, a: CheckedMask<MessageShape<Desc>, A>, b: CheckedMask<MessageShape<Desc>, B>): string[] {
  return normalPaths(union(parseValidMask(schema, a), parseValidMask(schema, b)));
}

/**
 * The normalized mask of what both masks cover. It may be empty, which an update refuses. It names only the fields
 * that `a` names, so give the request's mask first: a sticky field that `a` only covers comes out as `password?`,
 * which an update does not clear. Give a resource's `options` if its `behaviors` make fields sticky.
 *
 * @example
 * intersectMasks(ClusterSchema, ["labels", "name"], ["labels.env"]); // ["labels.env"]
 */
export function intersectMasks<
  Desc extends DescMessage,
  const A extends Mask = Mask,
  const B extends Mask = Mask,
>(
  schema: Desc,
  a: CheckedMask<MessageShape<Desc>, A>,
  b: CheckedMask<MessageShape<Desc>, B>,
  options?: Behaviors,
): string[] {
  return narrowedPaths(schema, intersect(parseValidMask(schema, a), parseValidMask(schema, b)), options);
}

/**
 * The normalized mask of what `a` covers and `b` does not. A message that loses some fields is replaced by
 * the others, with sticky ones marked as in {@link intersectMasks}. Throws INVALID_MASK when that is every key of
 * a map but some, which no mask can say.
 *
 * @example
 * subtractMasks(ClusterSchema, ["description", "labels.env"], ["labels"]); // ["description"]
 */
export function subtractMasks<
  Desc extends DescMessage,
  const A extends Mask = Mask,
  const B extends Mask = Mask,
>(
  schema: Desc,
  a: CheckedMask<MessageShape<Desc>, A>,
  b: CheckedMask<MessageShape<Desc>, B>,
  options?: Behaviors,
): string[] {
  return narrowedPaths(
    schema,
    subtract(parseValidMask(schema, a), parseValidMask(schema, b), schema),
    options,
  );
}

/**
 * Whether a mask covers all of `path`: it names the path or an ancestor, or is `*`.
 *
 * @example
 * maskCovers(ClusterSchema, ["labels"], "labels.env"); // true
 */
export function maskCovers<
  Desc extends DescMessage,
  const M extends Mask = Mask,
  Path extends string = string,
>(
  schema: Desc,
  mask: CheckedMask<MessageShape<Desc>, M>,
  path: CheckedPath<MessageShape<Desc>, Path>,
): boolean {
  return uncovered(parseValidMask(schema, [path]), parseValidMask(schema, mask)) === undefined;
}

function normalPaths(tree: MaskTree | undefined, needsMark?: (steps: readonly Step[]) => boolean): string[] {
  return treePaths(tree && uncovered(tree, undefined), needsMark);
}

/**
 * The paths of an intersection or a difference. These can spell out a field that the caller's mask only covered.
 * Naming a sticky field or a closed enum would let an update clear it, so those are marked with `?`.
 */
function narrowedPaths(
  schema: DescMessage,
  tree: MaskTree | undefined,
  { behaviors, registry }: Behaviors = {},
): string[] {
  const { behaviorsOf } = resolveOptions(schema, { behaviors, registry });
  const isClearedByName = (step: Step): boolean =>
    typeof step === "object" && (isSticky(step, behaviorsOf) || step.enum?.open === false);
  return normalPaths(tree, (steps) => steps.some(isClearedByName));
}

function intersect(a: MaskTree | undefined, b: MaskTree | undefined): MaskTree | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (b.children === undefined) return a;
  if (a.children === undefined) return withoutNames(b);
  const [first, second] = [a.children, b.children];
  const meet = (x: Step, y: Step): MaskTree | undefined => intersect(first.get(x), second.get(y));
  // A key meets the same key and the other mask's `*`. Using `below` here would intersect `*` with `*` again for each
  // key, which doubles the work at every map.
  return collect(new Set([...first.keys(), ...second.keys()]), (step) => [
    step,
    union(meet(step, step), typeof step === "string" ? union(meet(step, EACH), meet(EACH, step)) : undefined),
  ]);
}

function withoutNames({ children }: MaskTree): MaskTree {
  return children
    ? branch(new Map(Array.from(children, ([step, child]) => [step, withoutNames(child)])), false)
    : WHOLE;
}

/** What `a` covers and `b` does not. `place` is the message, Struct, list or map that both trees describe. */
function subtract(
  a: MaskTree | undefined,
  b: MaskTree | undefined,
  place: DescMessage | DescField | undefined,
): MaskTree | undefined {
  if (a === undefined || b === undefined || b.children?.size === 0) return a;
  if (b.children === undefined || place === undefined) return undefined;
  const isKeyed = place.kind === "field" || isStruct(place);
  const steps = a.children?.keys() ?? (isKeyed ? [EACH] : place.fields);
  const rest = collect<Step>(steps, (step) => {
    const field = typeof step === "object" ? step : undefined;
    const isCollection = field?.fieldKind === "list" || field?.fieldKind === "map";
    const next = isCollection
      ? field
      : field
        ? field.message
        : place.kind === "field"
          ? place.message
          : place;
    return [step, subtract(a.children?.get(step) ?? WHOLE, below(b, step), next)];
  });
  const everyKey = rest?.children?.get(EACH);
  if (namedKeys(b).some((key) => treePaths(intersect(everyKey, below(b, key))).length > 0)) {
    throw new FieldwiseError("INVALID_MASK", `no mask covers every key of ${place.name} but some`);
  }
  return rest;
}
