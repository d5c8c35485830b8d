#!/usr/bin/env node
import { Exit, printFailure } from "./report.js";
import { run } from "./run.js";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early. That is no failure, so the exit code stays.
  if (error.code === "EPIPE") return;
  printFailure(error);
  process.exit(Exit.BadInput);
});

run(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
