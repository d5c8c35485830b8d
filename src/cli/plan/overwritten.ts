// A live resource comes from a server that is newer than the schema. A plan must not erase what it cannot read.
import type { DescMessage, DescOneof, Message } from "@bufbuild/protobuf";
import { type Path, pathToString } from "@bufbuild/protobuf/reflect";
import { printable, toMaskPaths, toPropertyPath } from "../../core/index.js";
import { below, EACH, type MaskTree, parseValidMask } from "../../mask/index.js";
import { type BehaviorLookup, isWritable } from "../../schema/index.js";
import { describeUnknown, type Unknown } from "../io/index.js";
import type { Finding } from "../report.js";
import { valueAt } from "./values.js";

/** A plan, and what it was made from. */
export interface Planned {
  readonly schema: DescMessage;
  readonly behaviorsOf: BehaviorLookup;
  readonly live: Message;
  readonly patch: Message;
  readonly paths: readonly string[];
  readonly ignore: readonly string[];
  readonly allowsKey: (key: string) => boolean;
  readonly isMentioned: (path: Path) => boolean;
}

/**
 * The plan's mask, with the unknown values that the files ask to change. Such a value reads as unset, so the
 * comparison finds no change where a file clears it.
 */
export function withUnknownValues(unknowns: readonly Unknown[], plan: Planned): string[] {
  const { schema, ignore, allowsKey, isMentioned } = plan;
  const paths = new Set(plan.paths);
  const values = writable(unknowns, plan).filter(({ kind }) => kind === "enum" || kind === "type");
  if (values.length === 0) return [...paths];
  const settled = [parseValidMask(schema, plan.paths), parseValidMask(schema, ignore)];
  for (const unknown of values) {
    const path = unknown.path.at(-1)?.kind === "list_sub" ? unknown.path.slice(0, -1) : unknown.path;
    if (settled.some((mask) => coveringPath(mask, path)) || !isMentioned(path)) continue;
    const end = path.findIndex((step) => step.kind === "map_sub" && !allowsKey(String(step.key)));
    for (const added of toMaskPaths(end < 0 ? path : path.slice(0, end))) paths.add(added);
  }
  return paths.has("*") ? ["*"] : [...paths];
}

/** A violation for each unknown key or value that a plan would overwrite. */
export function overwrittenUnknowns(unknowns: readonly Unknown[], plan: Planned): Finding[] {
  if (unknowns.length === 0) return [];
  const mask = parseValidMask(plan.schema, plan.paths);
  return writable(unknowns, plan).flatMap((unknown) => {
    const { path, place } = unknown;
    const refuse = (fate: string, written: Path): Finding[] => {
      const message =
        `${describeUnknown(unknown)} ${fate} by sending ${printable(toMaskPaths(written).join())}; ` +
        "pass a newer --schema, or --drop-unknown to allow that";
      return [{ path: pathToString(path), reason: "NEWER_SCHEMA", message, ...place }];
    };
    const written = coveringPath(mask, path) ?? switchedMember(path, plan);
    if (written) return refuse("would be lost", written);
    const rival = unknown.kind === "key" ? firstMember(path, plan) : undefined;
    return rival ? refuse("may be a member of a oneof, and would then be lost", rival) : [];
  });
}

function writable(unknowns: readonly Unknown[], { behaviorsOf }: Planned): Unknown[] {
  return unknowns.filter(({ path }) =>
    path.every((step) => step.kind !== "field" || isWritable(step, behaviorsOf)),
  );
}

/** The path in a mask that covers `path`, if there is one. */
function coveringPath(mask: MaskTree, path: Path): Path | undefined {
  let tree: MaskTree | undefined = mask;
  for (const [length, step] of path.entries()) {
    if (tree.children === undefined) return path.slice(0, length);
    if (step.kind === "field") tree = below(tree, step);
    else if (step.kind === "map_sub") tree = below(tree, String(step.key));
    else tree = step.kind === "list_sub" ? below(tree, EACH) : undefined;
    if (tree === undefined) return undefined;
  }
  return tree.children === undefined ? path : undefined;
}

/** The member that the patch selects in place of one on `path`. The mask names only the new one. */
function switchedMember(path: Path, { patch }: Planned): Path | undefined {
  for (const [length, step] of path.entries()) {
    if (step.kind !== "field" || step.oneof === undefined) continue;
    const selected = caseIn(patch, path.slice(0, length), step.oneof);
    if (selected !== undefined && selected !== step) return [...path.slice(0, length), selected];
  }
  return undefined;
}

/** A member that the patch selects in the message at `path`, of a oneof that looks unset in live. */
function firstMember(path: Path, { schema, live, patch }: Planned): Path | undefined {
  const holder = path.findLast((step) => step.kind === "field");
  for (const oneof of (holder ? holder.message : schema)?.oneofs ?? []) {
    const selected = caseIn(patch, path, oneof);
    if (selected !== undefined && caseIn(live, path, oneof) === undefined) return [...path, selected];
  }
  return undefined;
}

function caseIn(root: Message, path: Path, oneof: DescOneof): DescOneof["fields"][number] | undefined {
  const selected = valueAt(root, [...toPropertyPath(path), oneof.localName, "case"]);
  return oneof.fields.find(({ localName }) => localName === selected);
}
