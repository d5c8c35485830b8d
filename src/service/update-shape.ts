// No annotation marks a request as an update, so this goes by the names that AIP-134 and AIP-234 set.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { identifierField, isLeaf } from "../schema/index.js";

/** The parts of a message that asks for an update. */
export interface UpdateShape {
  /** The fields that can hold a partial message. */
  readonly patches: readonly DescField[];
  /** The update mask and the type that its paths start from, unless either is in doubt. */
  readonly mask: { readonly field: DescField; readonly target: DescMessage } | undefined;
}

/** How a message asks for an update. Undefined if it does not. */
export function updateShape(message: DescMessage): UpdateShape | undefined {
  const batch = batchField(message);
  const candidates = message.fields.filter(
    (field) => field !== batch && field.message && !isLeaf(field.message),
  );
  const isNamedUpdate = /^(Batch)?(Update|Patch)(?![a-z]).*Request$/.test(message.name);
  if (!isNamedUpdate && !message.fields.some(({ name }) => /^(update|set|edit)_mask$/.test(name))) {
    // A mask of its own, as `config_mask` beside `config`, makes a field partial in any request.
    const patches = candidates.filter((field) =>
      message.fields.some(({ name }) => name === `${field.name}_mask`),
    );
    return patches.length > 0 ? { patches, mask: undefined } : undefined;
  }

  const resource = resourceField(message, candidates);
  const target = batch?.message ? updateShape(batch.message)?.mask?.target : resource?.message;
  const maskName = isNamedUpdate ? /^(update_\w*|field_)mask$/ : /^update_mask$/;
  const field = message.fields.find((field) => isFieldMask(field) && maskName.test(field.name));
  return { patches: resource ? [resource] : candidates, mask: field && target && { field, target } };
}

/** The list of requests in a batch request. */
export function batchField(message: DescMessage): DescField | undefined {
  return message.fields.find(
    // A batch of batches is none: that keeps a recursive schema from being followed for ever.
    (field) => isRequestList(field) && field.message && !field.message.fields.some(isRequestList),
  );
}

function isRequestList(field: DescField): boolean {
  return field.name === "requests" && field.fieldKind === "list";
}

function isFieldMask(field: DescField): boolean {
  return field.fieldKind === "message" && field.message.typeName === "google.protobuf.FieldMask";
}

/** The field that a mask applies to. A wrong guess would refuse valid masks, so in doubt there is none. */
function resourceField(message: DescMessage, candidates: readonly DescField[]): DescField | undefined {
  const subject = /^(?:Batch)?[A-Z][a-z]+([A-Z].*)Request$/.exec(message.name)?.[1]?.toLowerCase() ?? "";
  const spelling = (field: DescField): string => field.name.replaceAll("_", "");
  const named =
    candidates.find((field) => spelling(field) === subject || field.name === "update") ??
    candidates.find((field) => field.message?.name.toLowerCase() === subject);
  if (named !== undefined) return named;

  const [only, other] = candidates;
  if (only?.fieldKind !== "message" || only.oneof !== undefined || other !== undefined) return undefined;
  const isPlausible =
    subject.endsWith(spelling(only)) ||
    identifierField(only.message) !== undefined ||
    message.fields.length === 2;
  return isPlausible ? only : undefined;
}
