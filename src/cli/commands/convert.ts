import { asFieldwiseError, FileError, usageError } from "../errors.js";
import { unflattened } from "../io/flattened.js";
import { FORMATS } from "../io/format.js";
import { readInput, sourcesOf } from "../io/input.js";
import { deliver, encode, type OutputOptions, outputFormat } from "../io/output.js";
import type { InputOptions } from "../options.js";
import { Exit } from "../report.js";
import { loadSchema } from "../schema/load.js";

/** `fieldwise convert`. Gives the exit code. */
export async function convert(path: string, options: InputOptions & OutputOptions): Promise<number> {
  const format = outputFormat(options) ?? usageError(`pass --to with one of ${FORMATS.join(", ")}`);
  const [source] = sourcesOf([path], options.from);
  const loaded = await loadSchema(options.type, options.schema);
  const staysBinary = source.format === "binpb" && format === "binpb";
  const schema = staysBinary ? unflattened(loaded) : loaded;
  const input = await readInput(source, schema, { keepAll: !staysBinary && !options.dropUnknown });
  let content: string | Uint8Array;
  try {
    content = encode(input.message, format, schema, options);
  } catch (error) {
    const { path } = asFieldwiseError(error);
    throw new FileError(error, path ? input.place(path) : { file: source.file });
  }
  deliver(content, options.output);
  return Exit.Fine;
}
