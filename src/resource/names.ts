// A resource's names (https://google.aip.dev/122), read and written by the patterns in its schema.
import type { DescMessage } from "@bufbuild/protobuf";
import { FieldwiseError, printable, quote } from "../core/index.js";
import { declaredPatterns, type NameParts, ResourcePattern } from "../schema/index.js";

/** The pattern by which a resource says that it accepts any name. */
const WILDCARD = "*";

/**
 * The names of one resource type. Parts are called what the pattern calls them, such as `key_ring`.
 * Every method throws INVALID_ARGUMENT if the schema has no pattern, or a malformed one.
 */
export interface ResourceNames {
  /** The patterns of the `google.api.resource` option, in their order. */
  readonly patterns: readonly string[];
  /**
   * The parts of a name, by the first pattern that it follows. Undefined if it follows none.
   *
   * @example
   * topics.name.parse("projects/p/topics/t"); // { project: "p", topic: "t" }
   */
  parse(name: string): NameParts | undefined;
  /**
   * The name by the pattern that has exactly these parts. Where several have, `pattern` says which.
   * Throws INVALID_NAME for a part that is empty, is `.` or `..`, or holds a slash or its segment's separator.
   *
   * @example
   * topics.name.format({ project: "p", topic: "t" }); // "projects/p/topics/t"
   */
  format(parts: Readonly<Partial<NameParts>>, pattern?: string): string;
  /**
   * The name of a resource's parent: `""` for a top-level resource, and undefined for a name that follows no pattern.
   *
   * @example
   * topics.name.parent("projects/p/topics/t"); // "projects/p"
   */
  parent(name: string): string | undefined;
  /**
   * The parts of the `parent` in a Create or List request. Undefined if this type can have no such parent.
   *
   * @example
   * topics.name.parseParent("projects/p"); // { project: "p" }
   */
  parseParent(parent: string): NameParts | undefined;
}

/** The names of a resource type. Patterns are compiled on first use, so a malformed one blocks nothing else. */
export function resourceNames(schema: DescMessage, patterns = declaredPatterns(schema)): ResourceNames {
  let compiled: { own: ResourcePattern; parent: ResourcePattern }[] | undefined;
  function all(): NonNullable<typeof compiled> {
    if (patterns.length === 0) refuse("has no google.api.resource option with a pattern");
    compiled ??= [...new Set(patterns)]
      .filter((text) => text !== WILDCARD)
      .map((text) => new ResourcePattern(text))
      .map((own) => ({ own, parent: own.parent() }));
    return compiled;
  }

  function refuse(problem: string): never {
    throw new FieldwiseError("INVALID_ARGUMENT", printable(`${schema.typeName} ${problem}`));
  }

  function parseAs(role: "own" | "parent", name: string): NameParts | undefined {
    for (const candidate of all()) {
      const parts = candidate[role].parse(name);
      if (parts !== undefined) return parts;
    }
    return name && patterns.includes(WILDCARD) ? {} : undefined;
  }

  return {
    patterns,
    parse: (name) => parseAs("own", name),
    parseParent: (parent) => parseAs("parent", parent),
    parent(name) {
      for (const { own, parent } of all()) {
        const parts = own.parse(name);
        if (parts !== undefined) return parent.format(parts);
      }
      return undefined;
    },
    format(parts, pattern) {
      // A spare part is refused too: it may be a typo that would select a shorter pattern.
      const given = Object.keys(parts ?? {}).filter((variable) => parts[variable] !== undefined);
      const [first, second] = all().filter(
        ({ own: { text, variables } }) =>
          (pattern ?? text) === text &&
          variables.length === given.length &&
          variables.every((variable) => given.includes(variable)),
      );
      if (first === undefined) {
        const which = pattern === undefined ? "" : ` ${quote(pattern, 200)}`;
        const wanted = quote(given.join(", "), 200);
        refuse(`has no pattern${which} with exactly the parts ${wanted}; it has ${patterns.join(", ")}`);
      }
      if (second !== undefined) {
        refuse(`has both ${first.own.text} and ${second.own.text}; pass one of them to format()`);
      }
      return first.own.format(parts);
    },
  };
}
