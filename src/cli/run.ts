import { CommanderError } from "commander";
import { FieldwiseError, printable } from "../core/index.js";
import { createProgram } from "./program.js";
import { Exit, printFailure, printReport } from "./report.js";

/** Runs a command line, reports its failure if it has one, and gives the exit code. */
export async function run(args: readonly string[]): Promise<number> {
  let exitCode: number = Exit.Fine;
  try {
    await createProgram((code) => {
      exitCode = code;
    }).parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return Exit.Fine;
    const failure = printFailure(error instanceof CommanderError ? asUsageError(error) : error);
    try {
      if (args.includes("--json")) printReport({ ok: false, error: failure });
    } catch {
      // Standard output is what failed. Standard error and the exit code say so.
    }
    return Exit.BadInput;
  }
}

function asUsageError({ code, message }: CommanderError): FieldwiseError {
  // With no command, Commander has shown the help in place of an error.
  if (code === "commander.help") return new FieldwiseError("INVALID_ARGUMENT", "name a command");
  const problem = message.replace(/^error: |\.$/g, "").replace("\n(", " (");
  return new FieldwiseError("INVALID_ARGUMENT", `${printable(problem)}; see --help`);
}
