import type { Path } from "@bufbuild/protobuf/reflect";
import type { PathStep } from "../../core/index.js";

/** A set of paths that share their common steps, by field number, index or key. One ends where no step follows. */
export type PathTree = Map<number | string, PathTree>;

/** Adds a path to a tree. */
export function addPath(tree: PathTree, path: Path): void {
  let node = tree;
  for (const step of path) {
    const label = labelOf(step);
    let child = node.get(label);
    if (child === undefined) {
      child = new Map();
      node.set(label, child);
    }
    node = child;
  }
}

/** What a step goes by in a {@link PathTree}. */
export function labelOf(step: PathStep): number | string {
  if (step.kind === "list_sub") return step.index;
  if (step.kind === "map_sub") return String(step.key);
  return step.kind === "oneof" ? step.name : step.number;
}
