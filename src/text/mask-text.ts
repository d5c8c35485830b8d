/** The paths in `a, b`. A comma or a space inside backticks belongs to a map key. Blank text has no paths. */
export function splitPaths(text: string): string[] {
  if (text.trim() === "") return [];
  const paths = [""];
  let isQuoted = false;
  for (const piece of text.split(/([`,])/)) {
    if (piece === "`") isQuoted = !isQuoted;
    if (piece === "," && !isQuoted) paths.push("");
    else paths[paths.length - 1] += piece;
  }
  return paths.map((path) => path.trim());
}
