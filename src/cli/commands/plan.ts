import { createRegistry } from "@bufbuild/protobuf";
import { pathToString, reflect } from "@bufbuild/protobuf/reflect";
import { defineResource, planDocument } from "../../resource/index.js";
import { resolveOptions } from "../../schema/index.js";
import { shortenFloats, walk } from "../../text/index.js";
import { usageError } from "../errors.js";
import {
  type OutputOptions,
  openFiles,
  readInput,
  schemaFor,
  warnOfUnknown,
  writeMessage,
} from "../io/index.js";
import { type InputOptions, resourceOptions } from "../options.js";
import { showChange } from "../plan/changes.js";
import { overwrittenUnknowns } from "../plan/overwritten.js";
import { hideSecretsInViolation } from "../plan/secrets.js";
import { planLines } from "../plan/text.js";
import { Exit, paintFor, placed, printLines, printReport } from "../report.js";

interface PlanFlags extends InputOptions, OutputOptions {
  readonly whole?: boolean;
  readonly lastApplied?: string;
  readonly showSecrets?: boolean;
  readonly detailedExitcode?: boolean;
}

/** `fieldwise plan`. Gives the exit code. */
export async function plan(livePath: string, desiredPath: string, options: PlanFlags): Promise<number> {
  const { whole = false, showSecrets = false, ignore, mapKeys, output } = options;
  if (output === "-") usageError("the plan goes to standard output, so -o needs a file for the patch");
  const earlierPaths = options.lastApplied === undefined ? [] : [options.lastApplied];
  const files = await openFiles([livePath, desiredPath, ...earlierPaths], options);
  const schema = await schemaFor(files, options);
  const { desc, registry } = schema;
  const rules = resourceOptions(options, schema);
  const resource = defineResource(desc, rules);
  const live = readInput(files[0], schema, { skipUnknown: true });
  warnOfUnknown(live.skipped, "is ignored");
  const desired = readInput(files[1], schema, { partial: !whole });
  const lastApplied = files[2] && readInput(files[2], schema, { partial: true });
  // A float from binary would show as 0.10000000149011612. With no types to look up, the walk leaves an Any packed.
  if (files.some(({ format }) => format === "binpb")) {
    for (const { message } of [live, desired])
      walk(reflect(desc, message, false), createRegistry(), shortenFloats);
  }

  const found = planDocument(resource, live.message, desired, { whole, lastApplied, ignore, mapKeys });
  const { paths, patch, replace, leftOut, unverifiable } = found;
  const context = { registry, messages: [live.message, patch], showSecrets };
  const changes = found.changes.flatMap((change) => showChange(change, context));
  const { behaviorsOf } = resolveOptions(desc, rules);
  const violations = [
    ...found.violations.map((violation) =>
      placed(
        showSecrets ? violation : hideSecretsInViolation(violation, [live.message, desired.message]),
        desired,
      ),
    ),
    ...overwrittenUnknowns(desc, behaviorsOf, options.dropUnknown ? [] : live.skipped, {
      paths,
      emptied: desired.emptied,
    }),
  ];
  const ok = violations.length === 0;
  if (ok && output !== undefined) await writeMessage(patch, schema, options, "json");

  const shown = { changes, paths, violations, replace, leftOut, unverifiable };
  if (options.json) {
    printReport({
      ok,
      ...shown,
      changes: changes.map(({ field, reorders, ...change }) => change),
      unknown: live.skipped.map(({ kind, name, path, place }) => ({
        kind,
        name,
        path: pathToString(path),
        ...place,
      })),
    });
  } else {
    printLines(process.stdout, planLines(shown, desc.name, paintFor(process.stdout)));
  }
  if (!ok) return Exit.Violations;
  return options.detailedExitcode && paths.length > 0 ? Exit.SomethingToSend : Exit.Fine;
}
