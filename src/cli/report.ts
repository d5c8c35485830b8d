// How findings and failures reach the user, as text or as JSON.
import { styleText } from "node:util";
import type { JsonValue } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";
import { printJson } from "../text/index.js";
import { asFieldwiseError, FileError, type Place, placePrefix } from "./errors.js";
import { print } from "./files.js";

/** The exit codes. */
export const Exit = { Fine: 0, Violations: 1, BadInput: 2, SomethingToSend: 3 } as const;

/** A violation, or one of TensorFlow's findings, and where it is. */
export interface Finding extends Place {
  readonly path: string;
  readonly reason: string;
  readonly message: string;
  readonly severity?: "error" | "warning";
}

/** A finding with the place of its path in a file. One about a mask has no such path. */
export function placed(
  finding: Finding & { readonly fieldPath?: Path },
  input: { place(path: Path): Place },
): Finding {
  return finding.fieldPath === undefined ? finding : { ...finding, ...input.place(finding.fieldPath) };
}

/** Styles text. */
export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Styles text for a stream, unless it is no terminal or NO_COLOR is set. FORCE_COLOR overrides both. */
export function paintFor(stream: NodeJS.WriteStream): Paint {
  const hasColor = styleText("red", "x", { stream }) !== "x";
  return (style, text) => (hasColor ? styleText(style, text, { validateStream: false }) : text);
}

/** One line, in the manner of a compiler. */
export function findingLine(finding: Finding, paint: Paint): string {
  const isWarning = finding.severity === "warning";
  const label = isWarning ? paint("yellow", `warning ${finding.reason}`) : paint("red", finding.reason);
  return `${placePrefix(finding)}${label}: ${finding.message}`;
}

/** Writes lines to a stream. */
export function printLines(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  const text = `${lines.join("\n")}\n`;
  if (stream === process.stdout) print(text);
  else stream.write(text);
}

/** Writes a report for machines. Properties that are undefined are left out. */
export function printReport(report: object): void {
  print(printJson(report as JsonValue));
}

/** Writes a failure to standard error, and gives the form that it has in a report. */
export function printFailure(cause: unknown): object {
  const error = asFieldwiseError(cause);
  const { code, message, path, line, column, offset } = error;
  const place = { file: error instanceof FileError ? error.file : undefined, line, column };
  printLines(process.stderr, [
    `${placePrefix(place)}${paintFor(process.stderr)("red", "error")}: ${message}`,
  ]);
  return { code, message, ...place, path: path || undefined, offset };
}

/** As in "1 change" and "2 changes". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
