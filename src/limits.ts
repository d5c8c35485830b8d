/** How deep messages may nest, the root included. The same as in protobuf's C++ and Java runtimes. */
export const MAX_DEPTH = 100;
