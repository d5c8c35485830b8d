import { beforeAll, describe, expect, test } from "@jest/globals";
import { annotation, breaking, rulesFor, source } from "./run-buf.js";

// One run of buf serves each table, since starting it costs more than all of its cases.

describe("an existing field", () => {
  const cases = [
    ["", "REQUIRED", ["REQUIRED_ADDED"]],
    ["OPTIONAL", "REQUIRED", ["REQUIRED_ADDED"]],
    ["", "OUTPUT_ONLY", ["OUTPUT_ONLY_ADDED"]],
    ["", "INPUT_ONLY", ["INPUT_ONLY_ADDED"]],
    ["REQUIRED", "REQUIRED IMMUTABLE", ["IMMUTABLE_ADDED"]],
    ["", "REQUIRED IMMUTABLE", ["IMMUTABLE_ADDED", "REQUIRED_ADDED"]],
    ["OUTPUT_ONLY", "", ["OUTPUT_ONLY_REMOVED"]],
    ["OUTPUT_ONLY", "IMMUTABLE", ["OUTPUT_ONLY_REMOVED"]],
    ["OUTPUT_ONLY", "INPUT_ONLY", ["INPUT_ONLY_ADDED", "OUTPUT_ONLY_REMOVED"]],
    ["IDENTIFIER", "", ["IDENTIFIER_REMOVED"]],
    ["IDENTIFIER", "IMMUTABLE", ["IDENTIFIER_REMOVED"]],
    ["", "OPTIONAL", []],
    ["", "IDENTIFIER", []],
    ["REQUIRED", "OPTIONAL", []],
    ["REQUIRED", "", []],
    ["INPUT_ONLY", "", []],
    ["IMMUTABLE", "", []],
    ["OUTPUT_ONLY", "IDENTIFIER", []],
    ["IMMUTABLE", "IDENTIFIER", []],
    ["OUTPUT_ONLY IMMUTABLE", "IDENTIFIER", []],
    ["OUTPUT_ONLY", "OUTPUT_ONLY IMMUTABLE", []],
    ["REQUIRED IMMUTABLE", "IMMUTABLE REQUIRED REQUIRED", []],
  ].map((row, index) => [...row, `M${index}`]);
  const version = (column) => ({
    "a.proto": source(
      cases.map((row) => `message ${row[3]} { string name = 1 ${annotation(row[column])}; }`).join("\n"),
    ),
    "b.proto": source(`import "google/api/resource.proto";
      message Disk {
        option (google.api.resource).pattern = "disks/{disk}";
        string name = 1 ${["", "[@IMMUTABLE]"][column]};
        string etag = 2 ${["[@OUTPUT_ONLY]", ""][column]};
      }
      message Part { string etag = 2 ${["[@OUTPUT_ONLY]", ""][column]}; }`),
  });
  let found = [];
  beforeAll(() => {
    found = breaking(version(0), version(1));
  });

  test.each(cases)("going from %j to %j breaks %j", (_before, _after, rules, message) => {
    expect(rulesFor(found, `${message}.`)).toEqual(rules);
  });

  test("no update writes a resource's name or etag, however they are annotated", () => {
    expect([rulesFor(found, "Disk."), rulesFor(found, "Part.")]).toEqual([[], ["OUTPUT_ONLY_REMOVED"]]);
  });
});

describe("a new REQUIRED field", () => {
  const version = (isNew) => {
    const added = (text) => (isNew ? text : "");
    const field = added("string added = 9 [@REQUIRED];");
    return {
      "a.proto": source(`
        service Api { rpc Call(Request) returns (Response); ${added("rpc Later(LaterRequest) returns (Response);")} }
        message Request {
          repeated Element list = 1;
          map<string, Entry> entries = 2;
          Status status = 3 [@OUTPUT_ONLY];
          Choice choice = 4;
          NewChoice new_choice = 5;
          Harmless harmless = 6;
          ${added("Fresh fresh = 7;")} ${field}
        }
        message Element { Element next = 1; ${field} }
        message Entry { ${field} }
        message Status { ${field} }
        message Response { ${field} }
        message LaterRequest { ${field} }
        message Choice { oneof kind { string old = 1 [@REQUIRED]; ${field} } }
        message NewChoice { ${added(`oneof kind { ${field} }`)} }
        message Harmless { ${added("string a = 1 [@IMMUTABLE]; string b = 2 [@OUTPUT_ONLY, @REQUIRED];")} }
        ${added(`message Fresh { ${field} }`)}`),
    };
  };
  let found = [];
  beforeAll(() => {
    found = breaking(version(false), version(true));
  });

  test.each([
    ["a request", "Request"],
    ["a recursive list element of a request", "Element"],
    ["a map value of a request", "Entry"],
    ["a new oneof that must be set", "NewChoice"],
  ])("breaks clients in %s", (_, message) => {
    expect(rulesFor(found, `${message}.`)).toEqual(["REQUIRED_FIELD_ADDED"]);
  });

  test.each([
    ["in a response", "Response"],
    ["below OUTPUT_ONLY", "Status"],
    ["in a new message", "Fresh"],
    ["in a message that only a new method takes", "LaterRequest"],
    ["as one more choice of a oneof", "Choice"],
    ["when it is OUTPUT_ONLY too", "Harmless"],
  ])("breaks nobody %s", (_, message) => {
    expect(rulesFor(found, `${message}.`)).toEqual([]);
  });
});

test("a finding has its file, line and who breaks, also for a renamed field of a moved message", () => {
  const previous = { "a.proto": source("message Disk { message Spec { int32 size = 2; } }") };
  const current = {
    "b.proto": source(`message Other {}
      message Disk {
        map<string, string> labels = 1;
        message Spec {
          string kind = 1;
          int32 size_gb = 2 [@IMMUTABLE];
        }
      }`),
  };
  expect(breaking(previous, current)).toMatchObject([
    {
      path: "b.proto",
      start_line: 6,
      type: "BEHAVIOR_IMMUTABLE_ADDED",
      message: 'Field "test.Disk.Spec.size_gb" became IMMUTABLE: clients that update it will be refused.',
    },
  ]);
});

test("imported files count, as in buf's own rules, unless they are excluded", () => {
  const version = (behaviors) => ({
    "a.proto": source('import "z.proto"; message A { Z z = 1; }'),
    "z.proto": source(`message Z { string id = 1 ${annotation(behaviors)}; }`),
  });
  const run = (...args) => breaking(version(""), version("REQUIRED"), "--path=a.proto", ...args);
  expect(rulesFor(run(), "Z.")).toEqual(["REQUIRED_ADDED"]);
  expect(run("--exclude-imports")).toEqual([]);
});
