import { fromJson, toJson } from "@bufbuild/protobuf";
import { defineResource, patchFromJson, planFromJson } from "fieldwise";
import { compile } from "../../support/compile.js";
import { labels } from "../schemas.js";

export const registry = compile(`
  import "google/protobuf/any.proto";
  import "google/protobuf/duration.proto";
  import "google/protobuf/struct.proto";
  import "google/protobuf/wrappers.proto";
  message Db {
    string name = 1 [@IDENTIFIER];
    bool protected = 2;
    int64 size = 3;
    double ratio = 4;
    string tier = 5 [@NON_EMPTY_DEFAULT];
    string password = 6 [@INPUT_ONLY];
    string region = 7 [@IMMUTABLE];
    Backup backup = 8;
    map<string, string> labels = 9;
    map<int32, Backup> slots = 10;
    map<bool, string> answers = 11;
    repeated string zones = 12;
    repeated User users = 13;
    repeated Rule rules = 14;
    oneof source { Backup snapshot = 15; string image = 16; }
    google.protobuf.Struct meta = 17;
    google.protobuf.Value anything = 18;
    google.protobuf.Any extra = 19;
    google.protobuf.BoolValue boxed = 20;
    google.protobuf.Duration wait = 21;
    Db replica = 22;
    Export export = 23;
    string etag = 24;
    Backup escrow = 25 [@INPUT_ONLY];
    map<string, string> keys = 26 [@INPUT_ONLY];
  }
  message Policy { repeated Rule rules = 1; repeated User users = 2; map<int32, Policy> children = 3; Backup backup = 4; }
  message Backup { bool enabled = 1; int32 days = 2; }
  message Export { string bucket = 1 [@REQUIRED]; int32 retries = 2; }
  message User { string name = 1; bool admin = 2; string role = 3; string token = 4 [@INPUT_ONLY]; }
  message Rule { string host = 1; int32 port = 2; string note = 3; string token = 4 [@INPUT_ONLY]; repeated Rule rules = 5; }
`);
export const Db = registry.getMessage("test.Db");
export const dbs = defineResource(Db);
export const db = (json) => fromJson(Db, json, { registry });

function outcome(result) {
  return result.ok ? toJson(Db, result.value, { registry }) : labels(result.violations);
}

/** What a server makes of a PATCH body: the new resource, or the violations. */
export function patched(stored, body) {
  const { patch, paths } = patchFromJson(Db, body);
  return outcome(dbs.applyUpdate(db(stored), patch, paths));
}

/** What a server makes of the plan that a client sends for a document. */
export function planned(stored, document, options) {
  const plan = planFromJson(dbs, dbs.prepareResponse(db(stored)), document, options);
  if (plan.violations.length > 0) return labels(plan.violations);
  return plan.paths.length === 0 ? stored : outcome(dbs.applyUpdate(db(stored), plan.patch, plan.paths));
}
