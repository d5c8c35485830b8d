import { quote } from "../core/index.js";
import type { ResourceOptions } from "../schema/index.js";
import { usageError } from "./errors.js";
import type { Format } from "./io/format.js";

/** The options of every command that applies a resource's rules. */
export interface RuleOptions {
  readonly schema?: string;
  readonly listKey?: readonly string[];
  readonly json?: boolean;
}

/** The options of every command that reads messages. */
export interface InputOptions extends RuleOptions {
  readonly type?: string;
  readonly from?: Format;
}

/** What `--list-key` asks of `defineResource`. */
export function resourceOptions({ listKey = [] }: RuleOptions): ResourceOptions {
  const pairs = listKey.map((text) => {
    const [, list, key] = /^([\w.]+)=(\w+)$/.exec(text) ?? [];
    return list
      ? [list, key]
      : usageError(`--list-key takes pkg.Message.list_field=key_field, got ${quote(text)}`);
  });
  return { listKeys: Object.fromEntries(pairs) };
}
