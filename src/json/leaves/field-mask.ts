import { protoCamelCase, protoSnakeCase } from "@bufbuild/protobuf/reflect";
import type { Problem } from "./problem.js";

/** The snake_case paths of a FieldMask in its JSON form, which is camelCase paths joined by commas. */
export function parseFieldMask(text: string): string[] | Problem {
  if (text.includes("_")) return "has a path that is not in lowerCamelCase";
  return text === "" ? [] : protoSnakeCase(text).split(",");
}

/** A FieldMask's JSON form, or nothing if a reader would get other paths back from it. */
export function formatFieldMask(paths: readonly string[]): string | undefined {
  const text = paths.map(protoCamelCase).join(",");
  const readBack = parseFieldMask(text);
  return readBack.length === paths.length && paths.every((path, i) => path === readBack[i])
    ? text
    : undefined;
}
