import { beforeAll, describe, expect, test } from "@jest/globals";
import { annotation, lint, rulesFor, source } from "./run-buf.js";

describe("a field's own annotations", () => {
  const cases = [
    ["string", "REQUIRED OPTIONAL", ["REQUIRED_CONFLICT"]],
    ["string", "REQUIRED OUTPUT_ONLY", ["REQUIRED_CONFLICT"]],
    ["string", "INPUT_ONLY OUTPUT_ONLY", ["DIRECTION_CONFLICT"]],
    ["string", "UNORDERED_LIST", ["UNORDERED_NOT_LIST"]],
    ["map<string, string>", "UNORDERED_LIST", ["UNORDERED_NOT_LIST"]],
    ["repeated string", "UNORDERED_LIST", []],
    ["optional string", "REQUIRED INPUT_ONLY IMMUTABLE", []],
    ["string", "OPTIONAL OUTPUT_ONLY", []],
    ["string", "", []],
  ].map((row, index) => [...row, `M${index}`]);
  let found = [];
  beforeAll(() => {
    const messages = cases.map(
      ([type, behaviors, , name]) => `message ${name} { ${type} f = 1 ${annotation(behaviors)}; }`,
    );
    found = lint({ "a.proto": source(messages.join("\n")) });
  });

  test.each(cases)("a %s that is %j breaks %j", (_type, _behaviors, rules, message) => {
    expect(rulesFor(found, `${message}.`)).toEqual(rules);
  });
});

describe("IMMUTABLE and INPUT_ONLY inside a list's elements", () => {
  let found = [];
  beforeAll(() => {
    found = lint({
      "a.proto": source(`
        message Keyless { string zone = 1 [@IMMUTABLE]; }
        message Wrapper { map<string, Keyless> inner = 1; }
        message Named { string name = 1; string zone = 2 [@IMMUTABLE]; }
        message Identified { int32 slot = 1 [@IDENTIFIER]; string zone = 2 [@IMMUTABLE]; }
        message BadKey { bytes id = 1; string zone = 2 [@IMMUTABLE]; }
        message ServerSet { Keyless status = 1 [@OUTPUT_ONLY]; string uid = 2 [@OUTPUT_ONLY, @IMMUTABLE]; }
        message Root {
          repeated Keyless direct = 1;
          repeated Wrapper deep = 2;
          repeated BadKey bad_key = 3;
          repeated Named named = 4;
          repeated Identified identified = 5;
          repeated Keyless frozen = 6 [@IMMUTABLE];
          repeated Keyless output = 7 [@OUTPUT_ONLY];
          repeated ServerSet server_set = 8;
          map<string, Keyless> by_key = 9;
          Frozen spec = 10 [@IMMUTABLE];
          Shared first = 11 [@IMMUTABLE];
          Shared second = 12;
          Child child = 13 [@OUTPUT_ONLY];
        }
        message Frozen { repeated Keyless list = 1; Frozen next = 2; }
        message Shared { repeated Keyless list = 1; }
        message Child { string name = 1 [@IDENTIFIER]; repeated Keyless list = 2; }
        message Tree { repeated Tree children = 1; string kind = 2 [@IMMUTABLE]; }
        message Report { repeated Keyless rows = 1; }
        message Settings { repeated Keyless list = 1; }
        service Api { rpc Audit(BatchCreateRequest) returns (Report); rpc Put(Settings) returns (Settings); }
        message Login { string host = 1; string password = 2 [@INPUT_ONLY]; }
        message Route { Login login = 1; }
        message User { string name = 1; Login login = 2; }
        message Token { string key = 1 [@INPUT_ONLY]; }
        message Vault {
          repeated Login direct = 1;
          repeated Route deep = 2;
          repeated Token secret_key = 3;
          repeated User named = 4;
          repeated Login frozen = 5 [@IMMUTABLE];
          repeated string passwords = 6 [@INPUT_ONLY];
        }
        message BatchCreateRequest { repeated Keyless items = 1; }`),
    });
  });

  test.each([
    "Root.direct",
    "Root.deep",
    "Root.bad_key",
    "Shared.list",
    "Child.list",
    "Tree.children",
    "Settings.list",
  ])("needs a key in %s", (field) => expect(rulesFor(found, `${field}"`)).toEqual(["IMMUTABLE_WITHOUT_KEY"]));

  test.each([
    ["Vault.direct", "Login.password"],
    ["Vault.deep", "Login.password"],
    ["Vault.secret_key", "Token.key"],
  ])("%s needs a key for the sake of %s", (list, secret) => {
    expect(rulesFor(found, `${list}"`)).toEqual(["INPUT_ONLY_WITHOUT_KEY"]);
    expect(found.find(({ message }) => message.includes(list)).message).toContain(`INPUT_ONLY "${secret}"`);
  });

  test.each([
    ["a secret below a key", "Vault.named"],
    ["a secret in an IMMUTABLE list", "Vault.frozen"],
    ["a list that is itself the secret", "Vault.passwords"],
    ["a conventional key", "Root.named"],
    ["an IDENTIFIER", "Root.identified"],
    ["an IMMUTABLE list", "Root.frozen"],
    ["an OUTPUT_ONLY list", "Root.output"],
    ["fields that only the server sets", "Root.server_set"],
    ["a map", "Root.by_key"],
    ["a list that is always below IMMUTABLE", "Frozen.list"],
    ["a list that only responses hold", "Report.rows"],
    ["a request's own list", "BatchCreateRequest.items"],
  ])("is fine with %s", (_, field) => {
    expect(rulesFor(found, `${field}"`)).toEqual([]);
  });

  test("the finding names the immutable field and the remedy", () => {
    expect(found.find(({ message }) => message.includes("Root.deep"))).toMatchObject({
      start_line: 10,
      message:
        'Field "test.Root.deep" has no list key, so an update cannot tell replacing an element from changing its IMMUTABLE ' +
        '"Keyless.zone", and refuses both. Mark a field of "Wrapper" IDENTIFIER, or make the list a map or IMMUTABLE.',
    });
  });
});

test("reads proto2 and editions, and leaves imports alone", () => {
  const conflict = "string f = 1 [@REQUIRED, @OPTIONAL];";
  const files = {
    "a.proto": source(
      `import "z.proto"; message A { optional group G = 1 { optional ${conflict} } }`,
      'syntax = "proto2";',
    ),
    "b.proto": source(`message B { ${conflict} }`, 'edition = "2023";'),
    "c.proto": source(`message C { ${conflict} }`, 'edition = "2024";'),
    "z.proto": source(`message Z { ${conflict} }`),
  };
  expect(lint(files, "--exclude-path=z.proto").map(({ path }) => path)).toEqual([
    "a.proto",
    "b.proto",
    "c.proto",
  ]);
});
