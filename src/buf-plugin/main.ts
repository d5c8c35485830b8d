#!/usr/bin/env node
// buf starts this program many times a run, so each call loads only what it needs.
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { printable } from "../core/index.js";

const USAGE = `buf-plugin-fieldwise checks google.api.field_behavior annotations. buf runs it; add to buf.yaml:

plugins:
  - plugin: buf-plugin-fieldwise

If lint or breaking has a "use" list, add FIELDWISE to it.
`;

async function respond(): Promise<string | Uint8Array> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      protocol: { type: "boolean" },
      spec: { type: "boolean" },
      format: { type: "string", default: "binary" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return USAGE;
  if (values.protocol) return "1\n";
  const { formatNamed, procedureAt, spec } = await import("./rpc.js");
  const format = formatNamed(values.format);
  if (values.spec) return spec(format);
  const procedure = procedureAt(positionals.join(" "), format);
  return procedure(await buffer(process.stdin));
}

try {
  process.stdout.write(await respond());
} catch (error) {
  process.stderr.write(`${printable(error instanceof Error ? error.message : String(error))}\n\n${USAGE}`);
  process.exitCode = 2;
}
