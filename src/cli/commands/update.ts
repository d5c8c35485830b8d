import { defineResource } from "../../resource/index.js";
import { splitPaths } from "../../text/index.js";
import { usageError } from "../errors.js";
import { asJson, type OutputOptions, openFiles, readInput, schemaFor, writeMessage } from "../io/index.js";
import { type InputOptions, resourceOptions } from "../options.js";
import { counted, Exit, findingLine, paintFor, printLines, printReport } from "../report.js";

interface UpdateOptions extends InputOptions, OutputOptions {
  readonly mask?: readonly string[];
}

/** `fieldwise update`. Gives the exit code. */
export async function update(storedPath: string, patchPath: string, options: UpdateOptions): Promise<number> {
  const mask = options.mask?.flatMap(splitPaths);
  // An empty shell variable must not turn "change nothing" into "change all that the patch sets".
  if (mask?.length === 0)
    usageError("--mask is empty; leave it out to apply every field that the patch sets");
  const reportsValue = options.json && (options.output ?? "-") === "-";
  if (reportsValue && (options.to ?? "json") !== "json")
    usageError(`--json with --to ${options.to} needs -o FILE`);
  const [storedSource, patchSource] = await openFiles([storedPath, patchPath], options);
  const schema = await schemaFor([storedSource, patchSource], options);
  const resource = defineResource(schema.desc, resourceOptions(options));
  const skipUnknown = options.dropUnknown;
  const stored = readInput(storedSource, schema, { skipUnknown });
  const patch = readInput(patchSource, schema, { skipUnknown });
  const result = resource.applyUpdate(stored.message, patch.message, mask);

  if (!result.ok) {
    const violations = result.violations.map((violation) =>
      violation.reason === "INVALID_MASK" ? violation : { ...violation, ...patch.place(violation.path) },
    );
    if (options.json) printReport({ ok: false, violations });
    else {
      const paint = paintFor(process.stderr);
      const summary = `The update is refused: ${counted(violations.length, "violation")}.`;
      printLines(process.stderr, [...violations.map((violation) => findingLine(violation, paint)), summary]);
    }
    return Exit.Violations;
  }
  if (reportsValue) {
    printReport({ ok: true, violations: [], value: asJson(result.value, schema, options) });
  } else {
    await writeMessage(result.value, schema, options, storedSource.format);
    if (options.json) printReport({ ok: true, violations: [] });
  }
  return Exit.Fine;
}
