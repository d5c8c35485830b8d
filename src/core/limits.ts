/** How deep messages may nest, the root included. Other protobuf runtimes stop at about this depth too. */
export const MAX_DEPTH = 100;
