import { createMutableRegistry, fromJson } from "@bufbuild/protobuf";
import { createValidator } from "@bufbuild/protovalidate";
import { describe, expect, test } from "@jest/globals";
import { defineResource, toMaskPaths } from "fieldwise";
import { compileFiles } from "../../support/compile.js";

// The few rules that these tests use, under protovalidate's numbers.
const rules = `syntax = "proto2"; package buf.validate; import "google/protobuf/descriptor.proto";
  extend google.protobuf.MessageOptions { optional MessageRules message = 1159; }
  extend google.protobuf.OneofOptions { optional OneofRules oneof = 1159; }
  extend google.protobuf.FieldOptions { optional FieldRules field = 1159; optional Predefined predefined = 1160; }
  message Rule { optional string id = 1; optional string message = 2; optional string expression = 3; }
  message Predefined { repeated Rule cel = 1; }
  message MessageRules { repeated Rule cel = 3; }
  message OneofRules { optional bool required = 1; }
  message Int32Rules { optional int32 gt = 4; }
  message StringRules { optional uint64 min_len = 2; optional uint64 max_len = 3; extensions 1000 to max; }
  message MapRules { optional FieldRules keys = 4; optional FieldRules values = 5; }
  message FieldRules {
    optional Int32Rules int32 = 3; optional StringRules string = 14; optional MapRules map = 19;
    repeated Rule cel = 23; optional bool required = 25;
  }
  extend StringRules {
    optional bool no_x = 1000 [(predefined).cel = { id: "no_x", expression: "this.contains('x') ? 'x in ' + this : ''" }];
  }`;

const declarations = `
  message Account {
    option (buf.validate.message).cel = {
      id: "range"
      expression: "this.min > this.max ? 'min is ' + string(this.min) : ''"
    };
    string name = 1 [@IDENTIFIER, %string.min_len = 3];
    int32 size = 2 [@REQUIRED, %int32.gt = 0];
    string region = 3 [@IMMUTABLE, %string.max_len = 3];
    string uid = 4 [@OUTPUT_ONLY, %required = true];
    string etag = 5 [%required = true];
    int32 min = 6;
    int32 max = 7;
    map<string, string> labels = 8 [%map.keys.string.max_len = 3, %map.values.string.max_len = 3];
    repeated User users = 9;
    Backup backup = 10;
    Vault vault = 11 [@INPUT_ONLY];
    string note = 12;
    map<string, Account> linked = 13;
  }
  message User {
    option (buf.validate.message).cel = {
      id: "differs" message: "the password cannot be the name" expression: "this.password != this.name"
    };
    option (buf.validate.message).cel = {
      id: "echo" expression: "this.role == 'echo' ? 'it is ' + this.password : ''"
    };
    string name = 1;
    string password = 2 [@INPUT_ONLY, %string.min_len = 8];
    string role = 3 [%string.max_len = 5];
    string uid = 4 [@OUTPUT_ONLY, %required = true];
  }
  message Backup {
    string schedule = 1 [%required = true];
    int32 days = 2;
    oneof target { option (buf.validate.oneof).required = true; string bucket = 3; }
  }
  message Vault {
    string key = 1 [%string.max_len = 9];
    map<string, string> tokens = 2 [%map.values.string.max_len = 3];
    string issuer = 3 [%required = true];
  }
  message Card {
    string pin = 1 [debug_redact = true, %cel = { id: "pin" expression: "this == '' || int(this) > 0" }];
    string code = 2 [@INPUT_ONLY, %cel = { id: "code" expression: "this == '' ? '' : 'bad code ' + this" }];
    string word = 3 [@INPUT_ONLY, %string.(buf.validate.no_x) = true];
  }
  message Broken { string text = 1 [%int32.gt = 0]; }`;

const registry = compileFiles({
  "buf/validate/validate.proto": rules,
  "test.proto": `syntax = "proto3"; package test;
    import "buf/validate/validate.proto"; import "google/api/field_behavior.proto";
    ${declarations.replace(/@([A-Z_]+)/g, "(google.api.field_behavior) = $1").replaceAll("%", "(buf.validate.field).")}`,
});
const validator = createValidator({
  registry: createMutableRegistry(registry.getExtension("buf.validate.no_x")),
});
const Account = registry.getMessage("test.Account");
const accounts = defineResource(Account, { validator });
const account = (json) => fromJson(Account, json);

const labelsOf = (violations = []) => violations.map(({ reason, path }) => `${reason} ${path}`);
const update = (stored, patch, ...mask) => {
  const { violations = [] } = accounts.applyUpdate(
    account(stored),
    account(patch),
    mask.length ? mask : undefined,
  );
  expect(accounts.validateUpdate(account(stored), account(patch), mask.length ? mask : undefined)).toEqual(
    violations,
  );
  return violations;
};

const ann = { name: "ann", password: "ann's secret" };
const valid = {
  name: "accounts/a",
  size: 1,
  region: "eu",
  uid: "u",
  etag: "e",
  users: [{ ...ann, uid: "u" }],
};

describe("create", () => {
  test("asks for nothing that the server fills in", () => {
    expect(accounts.prepareCreate(account({ size: 1, users: [ann] })).ok).toBe(true);
  });

  test("reports each broken rule once, beside the other violations", () => {
    const { violations } = accounts.prepareCreate(account({ labels: { long: "v" }, backup: {}, min: 2 }));
    expect(violations.map(({ reason, message }) => `${reason} ${message}`)).toEqual([
      "REQUIRED size: is required",
      'INVALID_VALUE labels["long"]: the key must be at most 3 characters [string.max_len]',
      "REQUIRED backup.schedule: value is required [required]",
      "REQUIRED backup.target: exactly one field is required in oneof [required]",
      "INVALID_VALUE min is 2 [range]",
    ]);
    expect(toMaskPaths(violations[1].fieldPath)).toEqual(["labels.long"]);
  });
});

test("a long key above many violations is not repeated for each", () => {
  const linked = { ['"'.repeat(1_000_000)]: { size: 1, users: Array(900).fill({ name: "u" }) } };
  expect(accounts.prepareCreate(account({ size: 1, linked })).violations).toHaveLength(1);
});

describe("update", () => {
  test("a partial patch that is invalid by itself is accepted", () => {
    expect(validator.validate(Account, account({ note: "n" })).kind).toBe("invalid");
    expect(update(valid, { note: "n" }, "note")).toEqual([]);
    expect(update(valid, { note: "n", size: -1 }, "note")).toEqual([]);
  });

  test.each([
    ["a written value", { size: -1 }, [], "INVALID_VALUE size"],
    ["a rule across stored and written fields", { min: 1 }, ["min"], "INVALID_VALUE "],
    ["a map entry", { labels: { a: "long" } }, ["labels.a"], 'INVALID_VALUE labels["a"]'],
    [
      "a new element",
      { users: [{ name: "bob" }, { name: "ann" }] },
      ["users"],
      "INVALID_VALUE users[0].password",
    ],
    [
      "an unmasked field of a new message",
      { backup: { bucket: "b" } },
      ["backup.bucket"],
      "REQUIRED backup.schedule",
    ],
  ])("the result is checked: %s", (_, patch, mask, expected) => {
    expect(labelsOf(update(valid, patch, ...mask))).toEqual([expected]);
  });

  test("a field that is cleared inside a secret is checked", () => {
    const stored = { ...valid, vault: { key: "k", issuer: "i" } };
    expect(labelsOf(update(stored, {}, "vault.issuer"))).toEqual(["REQUIRED vault.issuer"]);
  });

  const old = {
    ...valid,
    size: -1,
    region: "too long",
    uid: "",
    min: 5,
    labels: { a: "too long" },
    users: [{ name: "ann", password: "short", role: "too long" }],
    backup: { days: 1 },
  };

  test.each([
    [{ note: "n" }, "note"],
    [{ labels: { b: "ok" } }, "labels.b"],
    [{ backup: { days: 2 } }, "backup.days"],
    [{ min: 4 }, "min"],
    [{ users: [{ name: "ann", password: "long enough" }] }, "users.*.password"],
  ])("old invalid data does not block %j", (patch, path) => {
    expect(update(old, patch, path)).toEqual([]);
  });

  test.each([-1, -2])("an invalid value is refused where it is written, whatever was there: %i", (size) => {
    expect(labelsOf(update(old, { size }, "size"))).toEqual(["INVALID_VALUE size"]);
  });

  test("what a client cannot see or change does not block it, also in an element that moves", () => {
    const users = [{ name: "bob", password: "long enough" }, { name: "ann" }];
    expect(update(old, { size: 1, region: "too long", users }, "*")).toEqual([]);
  });

  test("the verdict on a guess at a secret does not depend on the guess being right", () => {
    const guess = (password) => update(old, { users: [{ name: "ann", password }] }, "users");
    expect(labelsOf(guess("short"))).toEqual(["INVALID_VALUE users[0].password"]);
    expect(guess("wrong")).toEqual(guess("short"));
  });

  test("a stale etag hides the rules", () => {
    expect(labelsOf(update(valid, { size: -1, etag: "stale" }))).toEqual(["ETAG_MISMATCH etag"]);
  });

  test("a plan has the violations, but none for a secret that live does not show", () => {
    const live = accounts.prepareResponse(account(valid));
    expect(labelsOf(accounts.planUpdate(live, { ...live, size: -1 }).violations)).toEqual([
      "INVALID_VALUE size",
    ]);
  });
});

describe("secrets", () => {
  const Card = registry.getMessage("test.Card");
  const cards = defineResource(Card, { validator });

  test.each([
    ["a field's rule", { code: "hunter2" }, "[code]"],
    ["a predefined rule", { word: "xhunter2" }, "[no_x]"],
    ["a rule that fails to run", { pin: "hunter2" }, "[evaluation_error]"],
  ])("%s does not repeat one", (_, json, id) => {
    const stock = validator.validate(Card, fromJson(Card, json));
    expect(stock.error.message).toContain("hunter2");
    const [violation] = cards.prepareCreate(fromJson(Card, json)).violations;
    expect(violation.message).toContain(id);
    expect(JSON.stringify(violation)).not.toContain("hunter2");
  });

  test("a message's rule does not repeat a stored one", () => {
    expect(update(valid, { users: [{ name: "ann", role: "echo" }] }, "users")[0].message).toBe(
      "users[0]: breaks a rule, whose message is withheld as it may show a secret [echo]",
    );
  });

  test("messages that hold none are kept", () => {
    const patch = {
      min: 3,
      users: [
        { name: "same name", password: "same name" },
        { name: "b", password: "short" },
      ],
    };
    expect(update(valid, patch).map(({ message }) => message)).toEqual([
      "users[0]: the password cannot be the name [differs]",
      "users[1].password: must be at least 8 characters [string.min_len]",
      "min is 3 [range]",
    ]);
  });

  test("a path stops before the key of a secret map", () => {
    const patch = { vault: { issuer: "i", tokens: { hunter2: "long" } } };
    expect(labelsOf(update(valid, patch))).toEqual(["INVALID_VALUE vault.tokens"]);
  });
});

describe("a validator that stops early", () => {
  const limit = expect.objectContaining({ code: "LIMIT_EXCEEDED" });

  test("violations that do not count cannot be used to hide one that does", () => {
    const users = Array(1000).fill(ann);
    expect(() => accounts.prepareCreate(account({ size: 1, users, min: 1 }))).toThrow(limit);
    const thorough = defineResource(Account, { validator: createValidator({ maxViolations: Infinity }) });
    expect(labelsOf(thorough.prepareCreate(account({ size: 1, users, min: 1 })).violations)).toEqual([
      "INVALID_VALUE ",
    ]);
  });

  test("failFast does not let old invalid data hide new", () => {
    const hasty = defineResource(Account, { validator: createValidator({ failFast: true }) });
    expect(() => hasty.applyUpdate(account({ ...valid, size: -1 }), account({ min: 1 }))).toThrow(limit);
  });
});

test("a rule that does not compile, and an option that is no validator, are errors", () => {
  const Broken = registry.getMessage("test.Broken");
  const broken = defineResource(Broken, { validator });
  expect(() => broken.prepareCreate(fromJson(Broken, {}))).toThrow("rules of test.Broken do not compile");
  expect(() => defineResource(Broken, { validator: createValidator })).toThrow("validator must be");
});
