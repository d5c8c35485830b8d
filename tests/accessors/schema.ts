import { expect } from "@jest/globals";
import { compileFiles } from "../support/compile.js";

/** Every kind of oneof member and map key. */
export const files = {
  "kinds.proto": `
    syntax = "proto3";
    package test;
    import "google/protobuf/struct.proto";
    import "google/protobuf/wrappers.proto";
    enum Color { COLOR_UNSPECIFIED = 0; COLOR_RED = 1; }
    message Part { string id = 1; }
    message Lookalike { string case = 1; string value = 2; }
    message Kinds {
      oneof the_choice {
        Part part = 9;
        string text = 2;
        int64 big = 3;
        int64 big_text = 4 [jstype = JS_STRING];
        Color color = 5;
        google.protobuf.Struct json = 6;
        google.protobuf.Int32Value boxed = 7;
        bool unset = 8;
      }
      string name = 1;
      optional string nickname = 10;
      int32 count = 11;
      repeated string tags = 12;
      bytes blob = 13;
      Lookalike lookalike = 14;
      google.protobuf.Struct extra = 15;
      map<string, string> labels = 20;
      map<int32, Part> tasks = 21;
      map<uint64, string> by_id = 22;
      map<bool, int32> by_flag = 23;
    }`,
  "legacy.proto": `
    syntax = "proto2";
    package test;
    enum Level { LOW = 3; HIGH = 4; }
    message Legacy {
      required string id = 1;
      optional string title = 2 [default = "é"];
      optional Legacy child = 3;
      repeated Legacy items = 4;
      map<string, Legacy> by_name = 5;
      oneof pick {
        int32 size = 6 [default = 7];
        Level first = 7;
        Level high = 8 [default = HIGH];
        int64 big = 9 [default = 5, jstype = JS_STRING];
        Legacy nested = 10;
      }
    }`,
  "edition.proto": `
    edition = "2023";
    package test;
    message Edition { int32 id = 1 [features.field_presence = LEGACY_REQUIRED]; }`,
};

const registry = compileFiles(files);
export const [Kinds, Part, Legacy, Edition] = ["Kinds", "Part", "Legacy", "Edition"].map((name) =>
  registry.getMessage(`test.${name}`),
);

/** Matches a thrown `FieldwiseError` by its code. */
export const coded = (code) => expect.objectContaining({ name: "FieldwiseError", code });
