// What one text may hold. docs/files.md states these.

/** Bytes in a mebibyte. */
export const MIB = 2 ** 20;

/** Keys and values in a JSON or txtpb file. With the file's size, this bounds the memory that a run needs. */
export const MAX_VALUES = 5_000_000;

/** Line ends and separators in a YAML file. Each key and each value follows one. */
export const MAX_YAML_SEPARATORS = 2_500_000;

/** Characters that a YAML file would gain if its aliases were written out. */
export const MAX_ALIAS_GROWTH = 16 * MIB;

/** Unknown keys and values that a reader passes over. It keeps the path of each. */
export const MAX_SKIPPED = 500_000;
