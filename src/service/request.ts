import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import type { Violation } from "../core/index.js";
import { annotationsOf, type FieldwiseOptions, waiving } from "./options.js";
import { RequestPlan } from "./request-plan.js";

/**
 * Gives a request's violations, with paths from the request, and changes nothing. With `followUp`, for a later
 * message of a stream whose first one opens a session, the request's own fields can be left out.
 */
export type RequestCheck = <Desc extends DescMessage>(
  schema: Desc,
  request: MessageShape<Desc>,
  options?: { readonly followUp?: boolean },
) => Violation[];

/**
 * The interceptor's check, for other frameworks: REQUIRED fields and update masks. It leaves the inside of an
 * update's resource to `applyUpdate`. The check throws LIMIT_EXCEEDED for a request that nests too deeply or
 * has too large a mask.
 */
export function createRequestCheck(options: FieldwiseOptions = {}): RequestCheck {
  const annotations = annotationsOf(options);
  const unchecked = new Set(options.unchecked);
  const requests = new WeakMap<DescMessage, RequestPlan>();
  const followUps = new WeakMap<DescMessage, RequestPlan>();
  return (schema, request, { followUp = false } = {}) => {
    const plans = followUp ? followUps : requests;
    let plan = plans.get(schema);
    if (plan === undefined) {
      const given = followUp ? waiving(annotations, (field) => field.parent === schema) : annotations;
      plan = new RequestPlan(schema, given, unchecked);
      plans.set(schema, plan);
    }
    return plan.check(request);
  };
}
