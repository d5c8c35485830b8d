// The tags of the fields in google/protobuf/struct.proto.

// Struct, its map entry, and ListValue.
export const ENTRY = 10;
export const KEY = 10;
export const VALUE = 18;
export const ELEMENT = 10;

// The cases of Value.
export const NULL = 8;
export const NUMBER = 17;
export const STRING = 26;
export const BOOL = 32;
export const STRUCT = 42;
export const LIST = 50;
