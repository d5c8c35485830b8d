import { afterJson } from "../../mask/index.js";
import type { Problem } from "./problem.js";

/** The snake_case paths of a FieldMask in its JSON form, which is camelCase paths joined by commas. */
export function parseFieldMask(text: string): string[] | Problem {
  if (text.includes("_")) return "has a path that is not in lowerCamelCase";
  return text === "" ? [] : afterJson(text).split(",");
}

/** A FieldMask's JSON form, or nothing if a reader would get other paths back from it. */
export function formatFieldMask(paths: readonly string[]): string | undefined {
  const text = paths.join(",").replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
  const readBack = parseFieldMask(text);
  return Array.isArray(readBack) &&
    readBack.length === paths.length &&
    paths.every((path, i) => path === readBack[i])
    ? text
    : undefined;
}
