import type { DescMessage, Message, Registry } from "@bufbuild/protobuf";
import { filterResponse } from "../message/index.js";
import { type Annotations, combineOptions, messageRules } from "../schema/index.js";

/** Gives a response without its INPUT_ONLY fields. The result shares all that it can with the response. */
export type ResponseFilter = (schema: DescMessage, response: Message) => Message;

/** A filter that also looks inside each `Any`, and throws NOT_FOUND for one whose type `registry` lacks. */
export function createResponseFilter(registry: Registry, { behaviorsOf }: Annotations): ResponseFilter {
  const annotations = { ...combineOptions([], [], { registry }), behaviorsOf };
  return (schema, response) => filterResponse(messageRules(schema, annotations), response);
}
