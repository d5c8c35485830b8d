import type { DescMessage, Message, Registry } from "@bufbuild/protobuf";
import { fromText, toText } from "@bufbuild/protobuf/txtpb";
import { FieldwiseError } from "../../error.js";
import { printable } from "../../text.js";
import { firstWhere } from "../document/lines.js";
import { asFieldwiseError } from "../errors.js";
import { MIB } from "../limits.js";
import { advice } from "../suggest.js";

/** Finding an error's place takes some twenty parses, which is quick up to this length. */
const MAX_SEARCHED = MIB / 4;

/** Reads the protobuf text format. */
export function readTxtpb(desc: DescMessage, text: string, registry: Registry): Message {
  const attempt = (length: number): Message | FieldwiseError => {
    try {
      return fromText(desc, text.slice(0, length), { registry });
    } catch (error) {
      return asFieldwiseError(error);
    }
  };
  const result = attempt(text.length);
  if (!(result instanceof FieldwiseError)) return result;

  // The stock parser tells no position, but the shortest start of the text that fails alike ends there.
  const failsAlike = (offset: number): boolean => {
    const wordLength = text.slice(offset).search(/\W|$/);
    const shorter = attempt(offset + Math.max(wordLength, 1));
    return shorter instanceof FieldwiseError && shorter.message === result.message;
  };
  let offset: number | undefined;
  if (/end of input|unterminated/.test(result.message)) offset = undefined;
  else if (text.length <= MAX_SEARCHED || failsAlike(MAX_SEARCHED)) {
    offset = firstWhere(Math.min(text.length, MAX_SEARCHED), failsAlike);
  }
  const code = result.message.startsWith("recursion limit") ? "LIMIT_EXCEEDED" : "MALFORMED_TEXT";
  throw new FieldwiseError(code, result.message + nameAdvice(result.message, registry), { offset });
}

/** Writes the protobuf text format, safe to show in a terminal. */
export function writeTxtpb(desc: DescMessage, message: Message, registry: Registry): string {
  return toText(desc, message, { registry }).replace(/[^\n -~]+/g, printable);
}

function nameAdvice(message: string, registry: Registry): string {
  const [, name = "", type = ""] = /^unknown (?:field|enum value) "(\w+)" for \w+ (\S+)$/.exec(message) ?? [];
  const known = registry.getMessage(type)?.fields ?? registry.getEnum(type)?.values ?? [];
  return advice(
    name,
    known.map((member) => member.name),
  );
}
