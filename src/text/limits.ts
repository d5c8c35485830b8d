// What one text may hold. docs/files.md states these.
import { MAX_DEPTH } from "../core/index.js";

/** Bytes in a mebibyte. */
export const MIB = 2 ** 20;

/** Keys and values in a JSON or txtpb file. With the file's size, this bounds the memory that a run needs. */
export const MAX_VALUES = 5_000_000;

/** Tokens in a YAML file, where a line such as `size: 1` has eight. The library needs 200 bytes for each. */
export const MAX_YAML_TOKENS = 4_000_000;

/** Characters that a YAML file would gain if its aliases were written out. */
export const MAX_ALIAS_GROWTH = 16 * MIB;

/** Steps in all the paths that a reader keeps, of emptied and unknown values. Each takes eight bytes. */
export const MAX_KEPT_STEPS = 40_000_000;

/** Nested objects and lists. A message may take two levels: its own, and that of its list or map. */
export const MAX_NESTING = 2 * MAX_DEPTH;
