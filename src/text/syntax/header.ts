// What a file holds besides its message: a header that may name its schema, and comments.
import { CST, Lexer } from "yaml";
import type { TextFormat } from "./format.js";

/** The top of a YAML or txtpb file, above the message. */
interface Header {
  /** The opening comments as they were typed, in whole lines. */
  readonly comments: string;
  /** The line after the comments, if it reads like the `type: google.api.Service` of a service config. */
  readonly typeLine: string;
  /** From `# proto-message:`, or else from `typeLine`. */
  readonly typeName: string | undefined;
  /** From `# proto-file:`, and then each `# proto-import:`. */
  readonly protoFiles: readonly string[];
}

const COMMENT_LINE = /[ \t]*(?:#.*)?\n|---[ \t]*(?:#.*)?\n/y;
const TYPE_LINE = /type: +["']?([a-z]\w*(?:\.\w+)*\.[A-Z]\w*)["']?[ \t]*(?:#.*)?\n/y;
const DIRECTIVE = /^[ \t]*#+[ \t]*proto-(file|import|message)[ \t]*:[ \t]*(\S+)/gm;
const TXTPB_STRING_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|#/g;

/**
 * Reads the comments that open a file. JSON has none.
 *
 * @example
 * readHeader('# proto-file: notes.proto\n# proto-message: Note\ntext: "x"\n', "txtpb").typeName; // "Note"
 */
export function readHeader(source: string, format: TextFormat): Header {
  COMMENT_LINE.lastIndex = 0;
  let end = 0;
  while (format !== "json" && COMMENT_LINE.test(source)) end = COMMENT_LINE.lastIndex;
  const comments = source.slice(0, end);
  TYPE_LINE.lastIndex = end;
  let [typeLine = "", typeName] = (format === "yaml" && TYPE_LINE.exec(source)) || [];
  const protoFiles: string[] = [];
  for (const [, directive, value = ""] of comments.matchAll(DIRECTIVE)) {
    if (directive === "message") typeName = value;
    else if (directive === "file") protoFiles.unshift(value);
    else protoFiles.push(value);
  }
  return { comments, typeLine, typeName, protoFiles };
}

/**
 * Whether a text has a comment. A `#` within a string is none.
 *
 * @example
 * hasComments("color: '#fff'", "yaml"); // false
 */
export function hasComments(text: string, format: TextFormat): boolean {
  if (format === "json" || !text.includes("#")) return false;
  if (format === "txtpb") {
    for (const [token] of text.matchAll(TXTPB_STRING_OR_COMMENT)) if (token === "#") return true;
    return false;
  }
  let previous = "";
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme.startsWith("#") && previous !== CST.SCALAR) return true;
    previous = lexeme;
  }
  return false;
}
