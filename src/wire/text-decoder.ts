import { malformed } from "./fault.js";

const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });
const lenientDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The UTF-8 text between two offsets. */
export function decodeText(input: Uint8Array, start: number, end: number, strict: boolean): string {
  try {
    return (strict ? strictDecoder : lenientDecoder).decode(input.subarray(start, end));
  } catch {
    throw malformed("a string is not valid UTF-8", start);
  }
}
