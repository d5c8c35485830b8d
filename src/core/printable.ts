/** Control characters, line separators, direction overrides and halves of surrogate pairs. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Escapes whatever could act on a terminal or a log, so that users' text stays text. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Cuts text to `length` characters and an ellipsis. */
export function shorten(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Users' text as it appears in a message: shortened, in double quotes, and printable. */
export function quote(text: string, length?: number): string {
  return printable(JSON.stringify(shorten(text, length)));
}
