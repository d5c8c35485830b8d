import { expect, test } from "@jest/globals";
import { FleetSchema, FleetShapeSchema, fromOciJson, ociTypes } from "fieldwise/oci";
import { isOciModel } from "../../../src/apis/oci/model.js";
import { compileFiles } from "../../support/compile.js";
import { roundTrip } from "./fixtures.js";

const registry = compileFiles({
  "policy.proto": `
    syntax = "proto3";
    import "google/protobuf/struct.proto";
    message Policy {
      oneof type { BestFit best_fit = 1; google.protobuf.Struct unrecognized_type = 2047; }
    }
    message BestFit {
      optional bool is_strict = 1;
      optional double threshold = 2;
      optional int64 size_in_bytes = 3;
      map<string, string> freeform_tags = 4;
      google.protobuf.Struct defined_tags = 5;
      repeated Policy fallbacks = 6;
      optional bytes digest = 7;
      google.protobuf.Struct unrecognized_properties = 2047;
    }
    message Other { oneof type { string name = 1; google.protobuf.Struct settings = 2; } }`,
});
const Policy = registry.getMessage("Policy");

test("another model needs only a .proto", () => {
  const json = {
    type: "BEST_FIT",
    isStrict: false,
    threshold: 0.75,
    sizeInBytes: 2 ** 40,
    freeformTags: { "cost-center": "7" },
    definedTags: { ops: { tier: 1 } },
    fallbacks: [{ type: "BEST_FIT" }, { type: "FLEX_FIT", slack: 2 }],
  };
  expect(roundTrip(Policy, json)).toEqual(json);
  expect(ociTypes(Policy)).toEqual({ BEST_FIT: "BEST_FIT" });
});

test.each([
  [{ isStrict: "true" }, "isStrict: expected true or false"],
  [{ threshold: "high" }, "threshold: expected a number"],
  [{ sizeInBytes: 2 ** 53 }, "sizeInBytes: expected an integer from"],
  [{ freeformTags: { team: 7 } }, "freeformTags.team: expected a string"],
  [{ fallbacks: [{}] }, "fallbacks[0].type: expected a type such as BEST_FIT"],
  [{ digest: "AA==" }, "BestFit.digest has a type that an OCI model cannot hold"],
])("its properties are checked too: %j", (json, message) => {
  expect(() => fromOciJson(Policy, { type: "BEST_FIT", ...json })).toThrow(message);
});

test("tells OCI models from other messages", () => {
  expect([FleetSchema, FleetShapeSchema, Policy].map(isOciModel)).toEqual([true, true, true]);
  expect(isOciModel(registry.getMessage("Other"))).toBe(false);
});
