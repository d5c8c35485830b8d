import { readFileSync } from "node:fs";
import { fromBinary, fromJson } from "@bufbuild/protobuf";
import { compile, compileFiles } from "../support/compile.js";

/** Every field behavior in every position, in package `widgets.v1`. */
export const widgets = compileFiles({
  "widgets.proto": readFileSync(new URL("widgets.proto", import.meta.url)),
});
export const Widget = widgets.getMessage("widgets.v1.Widget");

/** The corners: keys that the server assigns, secrets in odd places, and well-known types. */
export const Corners = compile(`
  import "google/protobuf/any.proto";
  import "google/protobuf/struct.proto";
  import "google/protobuf/timestamp.proto";
  import "google/protobuf/wrappers.proto";
  message Corners {
    string name = 1 [@IDENTIFIER, @REQUIRED];
    bytes etag = 2 [@REQUIRED];
    repeated Rule rules = 3;
    repeated Rule fixed_rules = 4 [@IMMUTABLE];
    repeated Rule rule_set = 5 [@UNORDERED_LIST];
    repeated Rule fixed_rule_set = 6 [@IMMUTABLE, @UNORDERED_LIST];
    map<bool, Rule> by_flag = 7;
    map<uint64, string> by_number = 8 [@IMMUTABLE];
    map<string, Corners> children = 9;
    map<string, string> credentials = 10 [@INPUT_ONLY];
    string pin = 11 [debug_redact = true, @IMMUTABLE];
    google.protobuf.Any payload = 12 [@IMMUTABLE];
    google.protobuf.Struct config = 13 [@IMMUTABLE];
    google.protobuf.Value anything = 14;
    google.protobuf.BytesValue blob = 15 [@IMMUTABLE];
    google.protobuf.Timestamp start = 16 [@IMMUTABLE];
    repeated google.protobuf.Timestamp times = 17;
    repeated float weights = 18 [@IMMUTABLE, @UNORDERED_LIST];
    double scale = 19;
    int64 big = 20 [jstype = JS_STRING, @IMMUTABLE];
    oneof auth {
      string password = 21 [@INPUT_ONLY];
      string account = 22;
      string vault_ref = 23 [@OUTPUT_ONLY];
      google.protobuf.StringValue boxed = 24;
    }
    Rule main = 25 [@IMMUTABLE];
    map<string, google.protobuf.Struct> documents = 26;
  }
  message Rule {
    string name = 1 [@OUTPUT_ONLY];
    string match = 2;
    int32 priority = 3 [@IMMUTABLE];
    string token = 4 [@INPUT_ONLY];
    repeated Rule exceptions = 5;
  }`).getMessage("test.Corners");

export const Proto2 = compile(
  `enum Color { RED = 1; BLUE = 2; }
  message Old {
    required string id = 1;
    optional int32 size = 2 [default = 5, @IMMUTABLE];
    optional Color color = 3;
    optional group Extra = 4 { optional string note = 1 [default = "none"]; }
    repeated Old children = 5;
    optional bool on = 6 [@REQUIRED];
  }`,
  'syntax = "proto2";',
).getMessage("test.Old");

export const Editions = compile(
  `message New {
    int32 explicit = 1 [@IMMUTABLE];
    int32 implicit = 2 [features.field_presence = IMPLICIT, @IMMUTABLE];
    New child = 3 [features.message_encoding = DELIMITED];
    string note = 4 [default = "none"];
  }`,
  'edition = "2023";',
).getMessage("test.New");

/** A message from ProtoJSON, or from `{ $hex }` where it needs unknown fields or exact bits. */
export function message(schema, json) {
  return "$hex" in json
    ? fromBinary(schema, Uint8Array.from(Buffer.from(json.$hex, "hex")))
    : fromJson(schema, json);
}

export const labels = (violations) => violations.map(({ reason, path }) => `${reason} ${path}`);
