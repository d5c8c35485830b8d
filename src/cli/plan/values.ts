/** What stands at the end of some properties, or undefined if one on the way is missing. */
export function valueAt(root: unknown, properties: readonly (string | number)[]): unknown {
  return properties.reduce<unknown>(
    (holder, property) =>
      typeof holder === "object" && holder !== null ? Reflect.get(holder, property) : undefined,
    root,
  );
}
