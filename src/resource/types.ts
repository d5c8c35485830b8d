import type { DescField, DescMessage, Message } from "@bufbuild/protobuf";
import type { Path } from "@bufbuild/protobuf/reflect";
import type { Violation } from "../core/index.js";
import type { Mask } from "../mask/index.js";
import type { ResourceOptions } from "../schema/index.js";
import type { ResourceNames } from "./names.js";

/** The message that a request leads to, or every reason to refuse the request. */
export type Result<T> = { ok: true; value: T } | { ok: false; violations: Violation[] };

/** One difference between a live resource and what an update would make of it. */
export interface Change {
  /** In the form of a violation's path. An index counts in the result, or in live for a removed element. */
  readonly path: string;
  /** `path` as descriptors, for `toMaskPaths` and `toPropertyPath`. Not enumerable. */
  readonly fieldPath: Path;
  readonly kind: "add" | "remove" | "change";
  /**
   * The last field in `path`. The values are one of its entries when `path` ends in a subscript.
   * Not enumerable, since descriptors are cyclic and a plan should be fit to log.
   */
  readonly field: DescField;
  /** The old value, as protobuf-es holds it. Undefined when it is added or `redacted`. */
  readonly before: unknown;
  /** The new value, as protobuf-es holds it. Undefined when it is removed or `redacted`. */
  readonly after: unknown;
  /** Whether the values are withheld because they are, or hold, an INPUT_ONLY or `debug_redact` field. */
  readonly redacted: boolean;
  /** Whether an update would be refused for this change. */
  readonly immutable: boolean;
}

/** What to send to get from a live resource to a desired one, and whether it will be refused. */
export interface Plan {
  readonly changes: Change[];
  /** The update mask. With no paths there is nothing to send: an empty mask means something else. */
  readonly paths: string[];
  readonly violations: Violation[];
  /** What must be deleted and created again for the immutable changes; `""` is the whole resource. */
  readonly replace: string[];
  /** INPUT_ONLY fields that are set in desired, and that live does not show. */
  readonly unverifiable: string[];
}

/** Options of `planUpdate`. */
export interface PlanOptions {
  /**
   * Whether `paths` go down to map keys. `"always"` is the default. `"never"` stops at the map, for servers
   * that take no keys. `"json-safe"` stops there only for keys that FieldMask's JSON form cannot carry.
   */
  readonly mapKeys?: "always" | "json-safe" | "never";
}

/** The create, update and read rules of one resource type. No method changes or keeps its arguments. */
export interface Resource<T extends Message> {
  readonly schema: DescMessage;
  /** The options that the resource was defined with. A server reads them to filter its responses. */
  readonly options: ResourceOptions;
  /** Reads and writes the resource's names, by the patterns of its `google.api.resource` option. */
  readonly name: ResourceNames;
  /** Drops what the server owns from a new resource, then checks REQUIRED. */
  prepareCreate(input: T): Result<T>;
  /** The violations that `applyUpdate` would give, at the cost of what the mask touches. */
  validateUpdate(stored: T, patch: T, mask?: Mask): Violation[];
  /** A copy of `stored` with the masked fields of `patch`. No mask, or an empty one, means the patch's non-empty fields. */
  applyUpdate(stored: T, patch: T, mask?: Mask): Result<T>;
  /** The changes from `live` to `desired`, and the narrowest mask that makes them. */
  planUpdate(live: T, desired: T, options?: PlanOptions): Plan;
  /** A copy of `stored` without its INPUT_ONLY fields. */
  prepareResponse(stored: T): T;
}
