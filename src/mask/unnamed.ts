// Narrowing `*` to a list of fields spells out fields that nobody named, and naming a secret that the patch leaves
// empty would clear it. Paths have no syntax for "covered but not named", so that is remembered beside the array.

const unnamedPaths = new WeakMap<readonly string[], ReadonlySet<string>>();

/** Records which of a mask's paths only cover their fields. */
export function markUnnamed(paths: readonly string[], unnamed: ReadonlySet<string>): void {
  if (unnamed.size > 0) unnamedPaths.set(paths, unnamed);
}

/** The paths of this very array that only cover their fields. */
export function unnamedIn(paths: readonly string[]): ReadonlySet<string> | undefined {
  return unnamedPaths.get(paths);
}
