// Pieces of JavaScript source.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** A field, a oneof or a method, by the name that protobuf-es gives its property. */
interface Named {
  readonly localName: string;
}

/** A string literal. */
export function literal(text: string): string {
  return JSON.stringify(text);
}

/** A key in an object literal. */
export function keyOf({ localName }: Named): string {
  return IDENTIFIER.test(localName) ? localName : literal(localName);
}

/** A property of `object`. */
export function propertyOf({ localName }: Named, object = "m"): string {
  return IDENTIFIER.test(localName) ? `${object}.${localName}` : `${object}[${literal(localName)}]`;
}

/** Lines, one level further in. */
export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** `head { lines }`, or with a single statement `head statement`. */
export function block(head: string, lines: readonly string[]): string[] {
  return lines.length === 1 ? [`${head} ${lines[0]}`] : [`${head} {`, ...indent(lines), "}"];
}
