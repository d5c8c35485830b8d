// Schemas with every kind of field, in each of the three syntaxes.
const KEYS = "int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string".split(
  " ",
);
const SCALARS = [...KEYS, "float", "double", "bytes"];
const WRAPPERS = "Double Float Int64 UInt64 Int32 UInt32 Bool String Bytes"
  .split(" ")
  .map((name) => `${name}Value`);
const KNOWN = [...WRAPPERS, "Struct", "Value", "ListValue", "Timestamp", "Any"].map(
  (name) => `google.protobuf.${name}`,
);
const TYPES = [...SCALARS, "Kind", "All", ...KNOWN];

function file(header, name, { singular, flipPacking, extra }) {
  let number = 0;
  const declare = (type, prefix, of = type, options = "") =>
    `${type} ${prefix}_${of.replace(/.*[. ]/, "").toLowerCase()} = ${++number} ${options};`;
  const numbers = [...SCALARS.filter((type) => type !== "string" && type !== "bytes"), "Kind"];
  const longs = KEYS.filter((type) => type.endsWith("64"));
  return `${header} package ${name};
    ${["any", "struct", "timestamp", "wrappers"].map((base) => `import "google/protobuf/${base}.proto";`).join("\n")}
    enum Kind { ZERO = 0; ONE = 1; TWO = 2; BIG = 300; NEGATIVE = -1; }
    message All {
      ${[
        ...TYPES.map((type) => declare(`${singular} ${type}`, "one")),
        ...TYPES.map((type) => declare(`repeated ${type}`, "list")),
        ...numbers.map((type) => declare(`repeated ${type}`, "flipped", type, flipPacking)),
        ...TYPES.map((type) => declare(`map<string, ${type}>`, "map", type)),
        ...KEYS.map((type) => declare(`map<${type}, string>`, "by", type)),
        ...longs.map((type) => declare(`${singular} ${type}`, "text", type, "[jstype = JS_STRING]")),
        ...longs.map((type) => declare(`repeated ${type}`, "texts", type, "[jstype = JS_STRING]")),
        `oneof choice { ${TYPES.map((type) => declare(type, "case")).join("\n")} }`,
      ].join("\n")}
      oneof split { int32 early = 500; string late = 502; }
      ${singular} int32 between = 501;
      ${singular} string last = 536870911;
      ${extra}
    }`;
}

export const schemas = {
  "three.proto": file('syntax = "proto3";', "three", {
    singular: "",
    flipPacking: "[packed = false]",
    extra: "optional int32 maybe = 600; optional bytes maybe_bytes = 601;",
  }),
  "two.proto": file('syntax = "proto2";', "two", {
    singular: "optional",
    flipPacking: "[packed = true]",
    extra: `optional group Few = 600 { optional int32 a = 1 [default = 7]; optional string b = 2 [default = "b"]; optional All all = 3; optional Kind kind = 4 [default = TWO]; }
      repeated group Many = 601 { optional bytes c = 1 [default = "c"]; }
      optional Strict strict = 602;
      message Strict { required int32 id = 1; }
      extensions 1000 to 2000;`,
  }),
  "edition.proto": file('edition = "2023";', "edition", {
    singular: "",
    flipPacking: "[features.repeated_field_encoding = EXPANDED]",
    extra: `All framed = 600 [features.message_encoding = DELIMITED];
      repeated google.protobuf.Struct framed_structs = 601 [features.message_encoding = DELIMITED];
      google.protobuf.Int32Value framed_wrapper = 602 [features.message_encoding = DELIMITED];
      int32 implicit = 603 [features.field_presence = IMPLICIT];
      string unchecked = 604 [features.utf8_validation = NONE];
      extensions 1000 to 2000;
      extend All { string note = 1000; }`,
  }),
};
