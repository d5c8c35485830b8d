import { asFieldwiseError, inFile, usageError } from "../errors.js";
import { FORMATS } from "../formats/format.js";
import { readInput, sourcesOf } from "../input.js";
import type { InputOptions } from "../options.js";
import { deliver, encode, type OutputOptions, outputFormat } from "../output.js";
import { Exit } from "../report.js";
import { loadSchema } from "../schema/load.js";

/** `fieldwise convert`. Gives the exit code. */
export async function convert(path: string, options: InputOptions & OutputOptions): Promise<number> {
  const format = outputFormat(options) ?? usageError(`pass --to with one of ${FORMATS.join(", ")}`);
  const [source] = sourcesOf([path], options.from);
  const schema = await loadSchema(options.type, options.schema);
  const input = await readInput(source, schema);
  try {
    deliver(encode(input.message, format, schema, options), options.output);
  } catch (error) {
    const { path } = asFieldwiseError(error);
    throw inFile(error, path ? input.place(path) : { file: input.file });
  }
  return Exit.Fine;
}
