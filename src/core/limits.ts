/** How deep messages may nest, the root included. Other protobuf runtimes stop at about this depth too. */
export const MAX_DEPTH = 100;

/** How deep objects and lists may nest in a document. A message can take two levels: its own, and its list or map. */
export const MAX_NESTING = 2 * MAX_DEPTH;
