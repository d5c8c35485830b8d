import type { DescField, DescMessage, MessageShape } from "@bufbuild/protobuf";
import { identifierField } from "../behavior/identity.js";
import { validateMask } from "../mask/parse.js";
import { isEtag, messageRules } from "../resource/compile.js";
import { fieldViolation, Location, type Parent } from "../resource/location.js";
import { omit } from "../resource/omit.js";
import type { Annotations } from "../resource/options.js";
import { isEmpty, type RawMessage, read } from "../resource/raw.js";
import { missingFields } from "../resource/required.js";
import { type FieldRules, fieldsOf, type MemberRules, type MessageRules } from "../resource/rules.js";
import type { Violation } from "../violation.js";
import { annotationsOf, type FieldwiseOptions } from "./options.js";
import { batchField, type UpdateShape, updateShape } from "./update-shape.js";

/** Gives a request's violations, with paths from the request, and changes nothing. */
export type RequestCheck = <Desc extends DescMessage>(
  schema: Desc,
  request: MessageShape<Desc>,
) => Violation[];

/**
 * The interceptor's check, for other frameworks: REQUIRED fields and update masks. It leaves the inside of an
 * update's resource to `applyUpdate`. The check throws LIMIT_EXCEEDED for a request that nests too deeply or
 * has too large a mask.
 */
export function createRequestCheck(options: FieldwiseOptions = {}): RequestCheck {
  const annotations = annotationsOf(options);
  const unchecked = new Set(options.unchecked);
  const plans = new WeakMap<DescMessage, RequestPlan>();
  return (schema, request) => {
    let plan = plans.get(schema);
    if (plan === undefined) {
      plan = new RequestPlan(schema, annotations, unchecked);
      plans.set(schema, plan);
    }
    return plan.check(request);
  };
}

/** What to check in requests of one type. */
class RequestPlan {
  readonly #rules: MessageRules;
  readonly #unchecked: ReadonlySet<DescField>;
  /** Fields that the REQUIRED check passes over. */
  readonly #skipped: Set<DescField>;
  /** The messages that ask for an update: the request, or those of a batch. */
  readonly #updates = new Map<MessageRules, UpdateShape>();
  /** For each message, the members on the way to one of those. */
  readonly #routes = new Map<MessageRules, MemberRules[]>();
  /** For a field of a batch's requests, the batch's own field that can stand in for it (AIP-233). */
  readonly #hoisted = new Map<DescField, FieldRules>();

  constructor(schema: DescMessage, annotations: Annotations, unchecked: ReadonlySet<DescField>) {
    this.#rules = messageRules(schema, annotations);
    this.#unchecked = unchecked;
    this.#skipped = new Set(unchecked);
    this.#survey(annotations);
    for (const inner of batchField(schema)?.message?.fields ?? []) {
      const outer = this.#rules.writable.find(({ desc }) => desc.name === inner.name);
      if (outer !== undefined) this.#hoisted.set(inner, outer);
    }
  }

  check(request: RawMessage): Violation[] {
    const violations = missingFields(this.#rules, request, (field) => {
      const outer = this.#hoisted.get(field);
      return this.#skipped.has(field) || (outer !== undefined && !isEmpty(outer, read(request, outer)));
    });
    if (this.#updates.size === 0) return violations;
    // With nothing to drop, this is a walk that visits just the updates.
    omit(this.#rules, undefined, request, {
      search: (rules) => this.#routes.get(rules) ?? [],
      drops: () => false,
      finish: (rules, message, at) => {
        this.#checkUpdate(rules, message, at, violations);
        return message;
      },
    });
    return violations;
  }

  #checkUpdate(rules: MessageRules, message: RawMessage, at: Parent, violations: Violation[]): void {
    const shape = this.#updates.get(rules);
    if (shape === undefined) return;
    for (const field of rules.writable) {
      if (this.#unchecked.has(field.desc)) continue;
      // A patch only has to be there: an empty one clears the fields that its mask names.
      if (
        field.required &&
        !field.oneof &&
        shape.patches.includes(field.desc) &&
        isEmpty(field, read(message, field))
      ) {
        violations.push(fieldViolation(new Location(at, field), "REQUIRED", "is required"));
      }
      if (field.desc !== shape.mask?.field) continue;
      const where = at === undefined ? "" : ` (in ${new Location(at, field).label})`;
      for (const invalid of validateMask(shape.mask.target, read(message, field))) {
        violations.push({ ...invalid, message: invalid.message + where });
      }
    }
  }

  /** Finds the updates and the fields to skip, among all the messages that a request can hold. */
  #survey({ behaviorsOf }: Annotations): void {
    const holders = new Map<MessageRules, [MessageRules, MemberRules][]>([[this.#rules, []]]);
    for (const rules of holders.keys()) {
      const shape = updateShape(rules.desc);
      if (shape !== undefined) this.#updates.set(rules, shape);
      for (const patch of shape?.patches ?? []) this.#skipped.add(patch);

      // A resource that is yet to be created has no name and no etag.
      const isResource = rules !== this.#rules && !rules.desc.name.endsWith("Request");
      const identifier = identifierField(rules.desc, behaviorsOf);
      for (const member of rules.members) {
        for (const { desc, message, outputOnly } of fieldsOf(member)) {
          if (isResource && (desc === identifier || isEtag(desc))) this.#skipped.add(desc);
          if (message === undefined || outputOnly || this.#skipped.has(desc)) continue;
          if (!holders.has(message)) holders.set(message, []);
          holders.get(message)?.push([rules, member]);
        }
      }
    }
    const onRoute = new Set(this.#updates.keys());
    for (const rules of onRoute) {
      for (const [holder, member] of holders.get(rules) ?? []) {
        this.#routes.set(holder, [...new Set(this.#routes.get(holder)).add(member)]);
        onRoute.add(holder);
      }
    }
  }
}
