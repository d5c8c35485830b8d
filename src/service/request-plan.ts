import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { addViolation, type Violation } from "../core/index.js";
import { createMaskParser, maskViolations, type ParsedMask, pathsOf } from "../mask/index.js";
import {
  fieldViolation,
  isEmpty,
  Location,
  type Parent,
  type RawMessage,
  read,
  walk,
} from "../message/index.js";
import { missingFields } from "../resource/index.js";
import type { Annotations, BehaviorLookup } from "../schema/index.js";
import {
  type FieldRules,
  fieldsOf,
  identifierField,
  isEtag,
  type MemberRules,
  type MessageRules,
  messageRules,
} from "../schema/index.js";
import { waiving } from "./options.js";
import { batchField, updateShape } from "./update-shape.js";

/** What to check in a message that carries a resource or a patch. */
interface Envelope {
  /** REQUIRED fields that only have to be there. An empty resource takes every default; an empty patch clears. */
  readonly present: readonly FieldRules[];
  /** The update mask, and the parser for its resource. */
  readonly mask: { readonly field: FieldRules; parse(paths: readonly string[]): ParsedMask } | undefined;
}

/** What to check in requests of one type. */
export class RequestPlan {
  readonly #rules: MessageRules;
  /** Fields that the REQUIRED check passes over. */
  readonly #skipped: Set<DescField>;
  /** The request, those of a batch, and updates at any depth. */
  readonly #envelopes = new Map<MessageRules, Envelope>();
  /** For each message, the members on the way to one of those. */
  readonly #routes = new Map<MessageRules, MemberRules[]>();
  /** For a field of a batch's requests, the batch's own field that can stand in for it (AIP-233). */
  readonly #hoisted = new Map<DescField, FieldRules>();

  constructor(schema: DescMessage, annotations: Annotations, unchecked: ReadonlySet<DescField>) {
    const { behaviorsOf } = annotations;
    this.#rules = messageRules(
      schema,
      waiving(annotations, (field) => carriesResource(field, behaviorsOf)),
    );
    this.#skipped = new Set(unchecked);
    this.#survey(behaviorsOf, unchecked);
    for (const inner of batchField(schema)?.message?.fields ?? []) {
      const outer = this.#rules.writable.find(({ desc }) => desc.name === inner.name);
      if (outer !== undefined) this.#hoisted.set(inner, outer);
    }
  }

  check(request: RawMessage): Violation[] {
    const isHoisted = (field: DescField): boolean => {
      const outer = this.#hoisted.get(field);
      return outer !== undefined && !isEmpty(outer, read(request, outer));
    };
    const violations = missingFields(
      this.#rules,
      request,
      (field) => this.#skipped.has(field) || isHoisted(field),
    );
    if (this.#envelopes.size === 0) return violations;

    const checkEnvelope = ({ present, mask }: Envelope, message: RawMessage, at: Parent): void => {
      for (const field of present) {
        if (isEmpty(field, read(message, field)) && !isHoisted(field.desc)) {
          addViolation(violations, fieldViolation(new Location(at, field), "REQUIRED", "is required"));
        }
      }
      if (mask === undefined) return;
      const { problems } = mask.parse(pathsOf(read(message, mask.field)));
      if (problems.size === 0) return;
      const where = at === undefined ? "" : ` (in ${new Location(at, mask.field).label})`;
      for (const invalid of maskViolations(problems)) {
        addViolation(violations, { ...invalid, message: invalid.message + where });
      }
    };
    walk(this.#rules, undefined, request, {
      search: (rules) => this.#routes.get(rules) ?? [],
      visit: (rules, message, at) => {
        const envelope = this.#envelopes.get(rules);
        if (envelope !== undefined) checkEnvelope(envelope, message, at);
        return false;
      },
    });
    return violations;
  }

  /** Finds the envelopes and the fields to skip, among all the messages that a request can hold. */
  #survey(behaviorsOf: BehaviorLookup, unchecked: ReadonlySet<DescField>): void {
    const holders = new Map<MessageRules, [MessageRules, MemberRules][]>([[this.#rules, []]]);
    for (const rules of holders.keys()) {
      const { patches = [], mask } = updateShape(rules.desc) ?? {};
      for (const patch of patches) this.#skipped.add(patch);
      const checked = rules.writable.filter(({ desc }) => !unchecked.has(desc));
      const present = checked.filter(
        ({ desc }) =>
          behaviorsOf(desc).includes("REQUIRED") &&
          ((patches.includes(desc) && !desc.oneof) || carriesResource(desc, behaviorsOf)),
      );
      const field = checked.find(({ desc }) => desc === mask?.field);
      if (field !== undefined || present.length > 0) {
        this.#envelopes.set(rules, {
          present,
          mask: field && mask && { field, parse: createMaskParser(mask.target) },
        });
      }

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
    const onRoute = new Set(this.#envelopes.keys());
    for (const rules of onRoute) {
      for (const [holder, member] of holders.get(rules) ?? []) {
        this.#routes.set(holder, [...new Set(this.#routes.get(holder)).add(member)]);
        onRoute.add(holder);
      }
    }
  }
}

/** Whether a field holds the resource that a request is about. */
function carriesResource(
  { fieldKind, message, oneof, parent }: DescField,
  behaviorsOf: BehaviorLookup,
): boolean {
  if (fieldKind !== "message" || oneof !== undefined || !parent.name.endsWith("Request")) return false;
  return (
    parent.name === `Create${message.name}Request` || identifierField(message, behaviorsOf) !== undefined
  );
}
