// A live resource comes from a server that is newer than the schema. A plan must not erase what it cannot read.
import type { DescMessage } from "@bufbuild/protobuf";
import { type Path, pathToString } from "@bufbuild/protobuf/reflect";
import { printable, toMaskPaths } from "../../core/index.js";
import { below, type MaskTree, parseValidMask } from "../../mask/index.js";
import { type BehaviorLookup, isWritable } from "../../schema/index.js";
import { describeUnknown, type Unknown } from "../io/index.js";
import type { Finding } from "../report.js";

/** What a plan would write. */
export interface Writes {
  readonly paths: readonly string[];
  /** An unknown enum value reads as unset, so a file that clears it gives no path. */
  readonly emptied: readonly Path[];
}

/** A violation for each unknown key or value that a plan would overwrite. */
export function overwrittenUnknowns(
  schema: DescMessage,
  behaviorsOf: BehaviorLookup,
  unknowns: readonly Unknown[],
  { paths, emptied }: Writes,
): Finding[] {
  if (unknowns.length === 0) return [];
  const mask = parseValidMask(schema, paths);
  const cleared = new Set(emptied.map(pathToString));
  return unknowns.flatMap((unknown) => {
    const { path, place } = unknown;
    if (path.some((step) => step.kind === "field" && !isWritable(step, behaviorsOf))) return [];
    const isCleared = (outer: Path): boolean => cleared.has(pathToString(outer));
    const written = coveringPath(mask, path) ?? [path, path.slice(0, -1)].find(isCleared);
    if (written === undefined) return [];
    const message =
      `${describeUnknown(unknown)} would be lost by sending ${printable(toMaskPaths(written).join())}; ` +
      "pass a newer --schema, or --drop-unknown to allow that";
    return [{ path: pathToString(path), reason: "NEWER_SCHEMA", message, ...place }];
  });
}

/** The path in a mask that covers `path`, if there is one. */
function coveringPath(mask: MaskTree, path: Path): Path | undefined {
  let tree: MaskTree | undefined = mask;
  for (const [length, step] of path.entries()) {
    if (tree.children === undefined) return path.slice(0, length);
    tree =
      step.kind === "field"
        ? below(tree, step)
        : step.kind === "map_sub"
          ? below(tree, String(step.key))
          : undefined;
    if (tree === undefined) return undefined;
  }
  return tree.children === undefined ? path : undefined;
}
