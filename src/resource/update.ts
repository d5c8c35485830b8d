// One update, from the mask to the verdict. Validating, applying and planning differ only in what they keep.

import type { Violation } from "../core/index.js";
import type { MaskTree } from "../mask/index.js";
import { createMaskParser, type Mask, maskViolations, type ParsedMask, pathsOf } from "../mask/index.js";
import type { RawMessage } from "../message/index.js";
import { expectMessage } from "../message/index.js";
import type { FieldRules, MessageRules } from "../schema/index.js";
import { isEtag } from "../schema/index.js";
import { etagMismatch, newerSchemaConflicts } from "./checks/conflicts.js";
import { forbiddenEdits, immutableViolation } from "./checks/immutable.js";
import { misfits } from "./checks/mask-fit.js";
import { missingAfterUpdate } from "./checks/required.js";
import { type Edit, Weight } from "./merge/edit.js";
import { impliedMask } from "./merge/implied-mask.js";
import { mergeFields, withEdits } from "./merge/merge.js";

/** An update that has been worked out. */
export interface Outcome {
  /** The result, still made of parts of both arguments. */
  readonly draft: RawMessage;
  readonly violations: Violation[];
}

/** An {@link Outcome}, and how it came about. */
export interface Evaluation extends Outcome {
  readonly edits: readonly Edit[];
  /** The edits behind the IMMUTABLE violations. */
  readonly forbidden: readonly Edit[];
}

/** Works out updates of one resource type. */
export class Updater {
  readonly #rules: MessageRules;
  readonly #etag: FieldRules | undefined;
  readonly #parseMask: (paths: readonly string[]) => ParsedMask;

  constructor(rules: MessageRules) {
    this.#rules = rules;
    this.#parseMask = createMaskParser(rules.desc);
    this.#etag = [...rules.fields.values()].find(({ desc }) => isEtag(desc));
  }

  /** The update as a server sees it. A stale etag hides everything else, and so does an invalid mask. */
  update(stored: RawMessage, patch: RawMessage, mask: Mask | undefined): Outcome {
    const paths = pathsOf(mask);
    const stale = this.staleEtag(stored, patch);
    if (stale !== undefined) return { draft: stored, violations: [stale] };
    if (paths.length === 0) {
      return this.evaluate(stored, patch, impliedMask(this.#rules, undefined, patch), Weight.Unverifiable);
    }
    const { tree, problems, mayMisfit } = this.#parseMask(paths);
    const invalid = mayMisfit
      ? new Map([...problems, ...misfits(this.#rules, stored, patch, tree)])
      : problems;
    if (invalid.size > 0) return { draft: stored, violations: maskViolations(invalid) };
    return this.evaluate(stored, patch, tree, Weight.Unverifiable);
  }

  /** The violation for a patch that was made from another version of the resource. */
  staleEtag(stored: RawMessage, patch: RawMessage): Violation | undefined {
    expectMessage(this.#rules, undefined, stored);
    expectMessage(this.#rules, undefined, patch);
    return this.#etag && etagMismatch(this.#etag, stored, patch);
  }

  /** Merges under a mask that fits, and checks the result. Edits below `weight` break no rule. */
  evaluate(stored: RawMessage, patch: RawMessage, mask: MaskTree, weight: Weight): Evaluation {
    const edits = mergeFields(this.#rules, undefined, stored, patch, mask);
    const draft = withEdits(this.#rules, stored, edits);
    const forbidden = forbiddenEdits(edits, weight);
    const violations = newerSchemaConflicts(stored, edits, weight).concat(
      forbidden.map(immutableViolation),
      missingAfterUpdate(this.#rules, stored, draft, mask),
    );
    return { draft, violations, edits, forbidden };
  }
}
