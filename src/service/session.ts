import type { DescMethod } from "@bufbuild/protobuf";
import type { BehaviorLookup } from "../schema/index.js";
import { refersToResource } from "../schema/index.js";

/**
 * Whether a stream's first message opens a session that the others continue, as in Pub/Sub's StreamingPull. No
 * annotation says so. The sign is a request type of the method's own that has to name a resource.
 */
export function opensSession({ name, input }: DescMethod, behaviorsOf: BehaviorLookup): boolean {
  return (
    input.name === `${name}Request` &&
    input.fields.some((field) => behaviorsOf(field).includes("REQUIRED") && refersToResource(field))
  );
}
