import { placePrefix } from "../errors.js";
import { openFiles, readRequest, schemaFor } from "../io/index.js";
import { type InputOptions, resourceFor } from "../options.js";
import {
  Exit,
  type Finding,
  findingLine,
  paintFor,
  placed,
  printFailure,
  printLines,
  printReport,
} from "../report.js";
import { filterChecks } from "./check-filters.js";

interface CheckOptions extends InputOptions {
  readonly cluster?: string;
  readonly strict?: boolean;
}

/** `fieldwise check`. A file that cannot be read does not stop the others. Gives the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  const sources = await openFiles(paths, options);
  const schema = await schemaFor(sources, options);
  const { resource, behaviorsOf } = resourceFor(options, schema);
  const checkFilters = await filterChecks(schema.desc, options);
  const paint = paintFor(process.stdout);
  const files: object[] = [];
  let exit: number = Exit.Fine;

  for (const source of sources) {
    const { file } = source;
    try {
      const input = readRequest(source, schema, { behaviorsOf });
      const { message } = input;
      const created = resource.prepareCreate(message);
      const violations: Finding[] = [...(created.ok ? [] : created.violations), ...checkFilters(message)].map(
        (finding) => placed(finding, input),
      );
      const ok = violations.every(({ severity }) => severity === "warning" && !options.strict);
      if (!ok) exit = Math.max(exit, Exit.Violations);
      files.push({ file, ok, violations });
      if (options.json) continue;
      const lines = violations.map((finding) => findingLine(finding, paint));
      printLines(process.stdout, lines.length > 0 ? lines : [placePrefix({ file }) + paint("green", "ok")]);
    } catch (error) {
      files.push({ file, ok: false, violations: [], error: printFailure(error) });
      exit = Exit.BadInput;
    }
  }
  if (options.json) printReport({ ok: exit === Exit.Fine, files });
  return exit;
}
