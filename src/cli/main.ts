#!/usr/bin/env node
import { CommanderError } from "commander";
import { FieldwiseError, printable } from "../core/index.js";
import { createProgram } from "./program.js";
import { Exit, printFailure, printReport } from "./report.js";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early. The verdict stands.
  if (error.code === "EPIPE") return;
  printFailure(error);
  process.exit(Exit.BadInput);
});

function fail(error: unknown): void {
  const failure = printFailure(error);
  process.exitCode = Exit.BadInput;
  if (!process.argv.includes("--json")) return;
  try {
    printReport({ ok: false, error: failure });
  } catch {
    // Standard output is what failed. Standard error and the exit code have said so.
  }
}

createProgram()
  .parseAsync()
  .catch((error) => {
    if (!(error instanceof CommanderError)) return fail(error);
    if (error.exitCode === 0) return;
    // With no command, Commander has shown the help in place of an error.
    if (error.code === "commander.help")
      return fail(new FieldwiseError("INVALID_ARGUMENT", "name a command"));
    const message = error.message.replace(/^error: |\.$/g, "").replace("\n(", " (");
    fail(new FieldwiseError("INVALID_ARGUMENT", `${printable(message)}; see --help`));
  });
