import { type DescMessage, type JsonValue, type Message, toJson } from "@bufbuild/protobuf";
import { type ReflectMessage, reflect } from "@bufbuild/protobuf/reflect";
import { toText } from "@bufbuild/protobuf/txtpb";
import { printable } from "../../core/index.js";
import { shortenFloats } from "./floats.js";
import { refuseLosses, type Target } from "./losses.js";
import { printJson, printYaml } from "./print.js";
import { walk } from "./walk.js";

/** How to write a message. */
export interface WriteOptions extends Target {
  /** Makes JSON of another convention than protobuf's, such as OCI's. */
  readonly toJson?: ((desc: DescMessage, message: Message) => JsonValue) | undefined;
}

/**
 * Writes a message as JSON, YAML or txtpb. What the format cannot hold is refused, with its path. Each `float` in
 * the message is set to the shortest number that has the same 32 bits.
 *
 * @example
 * writeText(ClusterSchema, cluster, { format: "yaml", registry, decode }); // "description: Nightly runs\n"
 */
export function writeText(desc: DescMessage, message: Message, options: WriteOptions): string {
  const { format, registry } = options;
  if (format !== "txtpb")
    return (format === "json" ? printJson : printYaml)(toJsonValue(desc, message, options));
  prepare(desc, message, options);
  return toText(desc, message, { registry }).replace(/[^\n -~]+/g, printable);
}

/** The value that {@link writeText} prints as JSON or YAML, for a report to hold. */
export function toJsonValue(desc: DescMessage, message: Message, options: WriteOptions): JsonValue {
  prepare(desc, message, options);
  return options.toJson?.(desc, message) ?? toJson(desc, message, { registry: options.registry });
}

function prepare(desc: DescMessage, message: Message, options: WriteOptions): void {
  const visit = (part: ReflectMessage): void => {
    refuseLosses(part, options);
    shortenFloats(part);
  };
  walk(reflect(desc, message, false), options.registry, visit, options.decode);
}
