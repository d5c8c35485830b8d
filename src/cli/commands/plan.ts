import { createRegistry } from "@bufbuild/protobuf";
import { reflect } from "@bufbuild/protobuf/reflect";
import type { PlanOptions } from "../../resource/index.js";
import { defineResource } from "../../resource/index.js";
import { shortenFloats, walk } from "../../text/index.js";
import { openFiles, readInput, schemaFor } from "../io/index.js";
import { type InputOptions, resourceOptions } from "../options.js";
import { Exit, paintFor, printLines, printReport } from "../report.js";
import { changeAsJson } from "./plan-json.js";
import { planLines } from "./plan-text.js";

/** `fieldwise plan`. Gives the exit code. */
export async function plan(
  livePath: string,
  desiredPath: string,
  options: InputOptions & PlanOptions,
): Promise<number> {
  const [liveSource, desiredSource] = await openFiles([livePath, desiredPath], options);
  const schema = await schemaFor([liveSource, desiredSource], options);
  const resource = defineResource(schema.desc, resourceOptions(options));
  const live = readInput(liveSource, schema);
  const desired = readInput(desiredSource, schema);
  // A float from binary would show as 0.10000000149011612. With no types to look up, the walk leaves an Any packed.
  if (liveSource.format === "binpb" || desiredSource.format === "binpb") {
    for (const { message } of [live, desired])
      walk(reflect(schema.desc, message, false), createRegistry(), shortenFloats);
  }
  const found = resource.planUpdate(live.message, desired.message, { mapKeys: options.mapKeys ?? "always" });
  const violations = found.violations.map((violation) => ({
    ...violation,
    ...desired.place(violation.path),
  }));
  const ok = violations.length === 0;
  if (options.json) printReport({ ok, ...found, changes: found.changes.map(changeAsJson), violations });
  else
    printLines(
      process.stdout,
      planLines({ ...found, violations }, schema.desc.name, paintFor(process.stdout)),
    );
  return ok ? Exit.Fine : Exit.Violations;
}
