/** A `google.protobuf.FieldMask`, or just its paths. */
export type Mask = { readonly paths: readonly string[] } | readonly string[];
