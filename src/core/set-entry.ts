/** Sets an entry of a map or a Struct. Plain assignment to the key `__proto__` would replace the prototype. */
export function setEntry<Value>(map: Record<string, Value>, key: string, value: Value): void {
  if (key !== "__proto__") map[key] = value;
  else Object.defineProperty(map, key, { value, writable: true, enumerable: true, configurable: true });
}
