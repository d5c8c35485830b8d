// Drives the YAML library. Left to itself, it holds every token of a file at once.
import * as YAML from "yaml";
import { printable, shorten } from "../../core/index.js";
import { MAX_YAML_MARKS } from "../limits.js";
import { checkNesting, fail, type Placed, SPECIAL_SPACE, SPECIAL_SPACE_ADVICE } from "./node.js";

// The failsafe schema leaves scalars as text. The library's check for duplicate keys is quadratic.
const OPTIONS = { schema: "failsafe", resolveKnownTags: false, uniqueKeys: false, merge: false } as const;
/** Each key and each value follows one of these. */
const MARK = /[\n,:[{]|[-?](?=[ \t])/g;
/** No valid YAML has this many anchors, tags and scalars with no separator between them. */
const MAX_UNSEPARATED = 1000;

type Open = YAML.CST.BlockMap | YAML.CST.BlockSequence | YAML.CST.FlowCollection;

interface Problem {
  readonly at: number | number[] | Placed;
  readonly message: string;
}

/** The documents in a text. After every `batch` lexemes, the tokens of the items that are complete are let go. */
export function* composeYaml(text: string, batch = 2000): Generator<YAML.Document.Parsed> {
  checkSize(text);
  /** The items that were composed ahead of the rest of their collection, by its offset. */
  const heads = new Map<number, unknown[]>();

  function* tokens(): Generator<YAML.CST.Token> {
    const parser = new YAML.Parser();
    let count = 0;
    let unseparated = 0;
    for (const lexeme of new YAML.Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token;
        if (token.type === "error") return;
      }
      // The stack also holds the document and a scalar.
      checkNesting(parser, parser.stack.length - 2);
      if (/^[-?:,[{]/.test(lexeme)) unseparated = 0;
      else if (/^[^\s#]/.test(lexeme) && ++unseparated > MAX_UNSEPARATED)
        fail(parser, "invalid YAML: nothing separates these values");
      if (++count % batch > 0) continue;
      for (const token of parser.stack) if ("items" in token && token.items.length > 2) composeHead(token);
    }
    yield* parser.end();
  }

  function* compose(source: Iterable<YAML.CST.Token>): Generator<YAML.Document.Parsed> {
    let first: Problem | undefined;
    // The composer's own handler would collect every error, and one string can hold millions.
    function onError(at: Problem["at"], _code: string, message: string, isWarning = false): void {
      if (!isWarning) first ??= { at, message };
    }
    const composer = Object.assign(new YAML.Composer(OPTIONS) as Pick<YAML.Composer, "compose">, { onError });
    for (const document of composer.compose(source, true, text.length)) {
      for (const { pos, code, message } of document.errors) onError(pos, code, message);
      if (first) refuse(text, first);
      if (heads.size > 0) rejoin(document.contents);
      yield document;
    }
  }

  /** Composes all but the last two items, which the parser may still change. */
  function composeHead(open: Open): void {
    const items = open.items.splice(0, open.items.length - 2);
    const isFlow = open.type === "flow-collection";
    const end = isFlow ? [{ ...open.start, source: open.start.source === "[" ? "]" : "}" }] : [];
    const closer = new YAML.Parser();
    closer.stack = [{ type: "document", offset: 0, start: [] }, { ...open, items, end } as Open];
    const [document] = compose(closer.end());
    const head = document?.contents as YAML.YAMLMap.Parsed | YAML.YAMLSeq.Parsed;
    heads.set(open.offset, head.items);
    // A blank stands in for the head: it tells where the rest starts, and gives the next comma something to follow.
    const blank = { offset: open.items[0]?.start[0]?.offset ?? head.range[1], indent: 0, source: "" };
    if (isFlow) open.items.unshift({ start: [], key: { type: "scalar", ...blank }, sep: [] });
    else open.items[0]?.start.unshift({ type: "space", ...blank });
  }

  function rejoin(node: unknown): void {
    if (YAML.isPair(node)) [node.key, node.value].forEach(rejoin);
    if (!YAML.isCollection(node)) return;
    node.items.forEach(rejoin);
    const [offset = 0] = node.range ?? [];
    const items = heads.get(offset);
    if (items === undefined) return;
    heads.delete(offset);
    for (const item of node.items.slice(node.flow ? 1 : 0)) items.push(item);
    node.items = items;
  }

  yield* compose(tokens());
}

/** Counts marks, even within strings, since that takes no parsing. */
function checkSize(text: string): void {
  MARK.lastIndex = 0;
  for (let marks = 1; MARK.test(text); marks++) {
    if (marks <= MAX_YAML_MARKS) continue;
    const limit = `${MAX_YAML_MARKS} line ends and separators`;
    fail(
      { offset: MARK.lastIndex - 1 },
      `the file is past YAML's limit of ${limit}; JSON can hold more`,
      "LIMIT_EXCEEDED",
    );
  }
}

function refuse(text: string, { at, message }: Problem): never {
  const offset = typeof at === "number" ? at : "offset" in at ? at.offset : (at[0] ?? 0);
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
  const hint = SPECIAL_SPACE.test(line) ? `; this line has ${SPECIAL_SPACE_ADVICE}` : "";
  // What follows a colon is text from the file, which may be a secret.
  const problem = message.replace(/(?<=\w): .*/s, "");
  return fail({ offset }, `invalid YAML: ${printable(shorten(problem, 200))}${hint}`);
}
