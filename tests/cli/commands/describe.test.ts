import { expect, test } from "@jest/globals";
import { workspace } from "../support.js";

const { run } = workspace({
  "shelf.proto": `syntax = "proto3"; import "google/api/field_behavior.proto";
    message Shelf {
      repeated Book books = 1 [(google.api.field_behavior) = REQUIRED, (google.api.field_behavior) = IMMUTABLE];
      oneof place { Shelf parent = 2; Room room = 3; }
    }
    message Book { string isbn = 1; map<int32, string> notes = 2; }
    enum Room { HALL = 0; ATTIC = 1; }`,
});

test("the tree has behaviors, oneofs and list keys, and ends for a recursive type", () => {
  expect(run("describe Shelf -s shelf.proto --list-key Shelf.books=isbn").stdout).toBe(`Shelf
├─ books  repeated Book  REQUIRED  IMMUTABLE  (key: isbn)
│  ├─ isbn  string
│  └─ notes  map<int32, string>
└─ oneof place
   ├─ parent  Shelf  (see above)
   └─ room  Room  (HALL, ATTIC)
`);
});

test("--json lists each message once", () => {
  const { identifier, messages } = JSON.parse(run("describe SlurmOrchestrator --json").stdout);
  expect(identifier).toBeUndefined();
  expect(messages[0].fields).toContainEqual(expect.objectContaining({ name: "node_sets", listKey: "id" }));
  expect(new Set(messages.map(({ type }) => type)).size).toBe(messages.length);
});
