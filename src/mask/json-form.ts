// FieldMask's JSON form turns snake_case into camelCase and back, and treats map keys like field names.

/** What a name or key in a mask's JSON form has become when it arrives: `Env` is `_env`. */
export function afterJson(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Whether {@link afterJson} could have made `key` out of another key. */
export function mayBeRespelled(key: string): boolean {
  return /_[a-z]/.test(key);
}

/** Whether every runtime's JSON form carries a key unchanged. Some take nothing but snake_case names. */
export function survivesJson(key: string): boolean {
  return /^[a-z][a-z0-9_]*$/.test(key) && !/_(?![a-z])/.test(key);
}

/** For the keys that a mask's JSON form changes: the changed spelling, and the key that it comes from. */
export function spellingsAfterJson(keys: readonly string[]): Map<string, string> {
  return new Map(keys.filter((key) => /[A-Z]/.test(key)).map((key) => [afterJson(key), key]));
}
