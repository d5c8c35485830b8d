// Live never shows an INPUT_ONLY field, so comparing finds nothing to send when a document clears one.
import { ScalarType } from "@bufbuild/protobuf";
import { quoteMaskKey } from "../../core/index.js";
import type { MaskTree } from "../../mask/index.js";
import {
  caseOf,
  getEntry,
  isEmpty,
  Location,
  type Parent,
  type RawMessage,
  read,
} from "../../message/index.js";
import type { MessageRules } from "../../schema/index.js";
import { maskStyle } from "../plan/request.js";
import type { Plan, PlanOptions } from "../types.js";

interface Comparison {
  readonly live: RawMessage | undefined;
  readonly desired: RawMessage | undefined;
  readonly mask: MaskTree;
}

/** Adds to a plan each mutable INPUT_ONLY field that the mask names, and that is empty on both sides. */
export function sendClearedSecrets(
  plan: Plan,
  root: MessageRules,
  comparison: Comparison,
  mapKeys: PlanOptions["mapKeys"],
): void {
  const { spell, allowsKey } = maskStyle(mapKeys);
  const sent = new Set(plan.paths);

  function search(
    rules: MessageRules,
    parent: Parent,
    prefix: string,
    { live, desired, mask }: Comparison,
  ): void {
    // A mask that already covers the message cannot also name a field in it.
    if (live === undefined || desired === undefined || sent.has(prefix.slice(0, -1) || "*")) return;
    for (const [step, child] of mask.children ?? []) {
      const field = rules.fields.get(step);
      if (field === undefined || field.outputOnly || field.immutable || field.extension) continue;
      const at = new Location(parent, field);
      const path = prefix + spell(field.desc);
      const [before, after] = [read(live, field), read(desired, field)];
      if (child.children === undefined) {
        const isHidden =
          field.inputOnly && isEmpty(field, before) && !(field.oneof && caseOf(desired, field.oneof));
        if (!isHidden || !isEmpty(field, after)) continue;
        plan.paths.push(path);
        plan.unverifiable.push(at.path);
      } else if (field.message !== undefined && field.shape === "single") {
        search(field.message, at, `${path}.`, { live: before, desired: after, mask: child });
      } else if (
        field.message &&
        field.desc.fieldKind === "map" &&
        field.desc.mapKey !== ScalarType.BOOL &&
        !sent.has(path)
      ) {
        for (const [key, entryMask] of child.children) {
          if (typeof key !== "string" || !allowsKey(key)) continue;
          const entry = { live: getEntry(before, key), desired: getEntry(after, key), mask: entryMask };
          search(field.message, at.element(key), `${path}.${quoteMaskKey(key)}.`, entry);
        }
      }
    }
  }

  search(root, undefined, "", comparison);
}
