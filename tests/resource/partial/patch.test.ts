import { describe, expect, test } from "@jest/globals";
import { patchFromJson } from "fieldwise";
import { compile } from "../../support/compile.js";
import { Db, db, dbs, patched, planned } from "./support.js";

const BACKUP = { enabled: true, days: 7 };

describe.each([
  ["a PATCH body", patched],
  ["a planned document", planned],
])("%s", (_, apply) => {
  test.each([
    ["writes zeros", { protected: true, size: "5", ratio: 1 }, { protected: false, size: 0 }, { ratio: 1 }],
    ["writes a wrapped false", { boxed: true }, { boxed: false }, { boxed: false }],
    [
      "clears by null",
      { backup: BACKUP, boxed: true, zones: ["a"], labels: { a: "1" } },
      { backup: null, boxed: null, zones: null, labels: null },
      {},
    ],
    ["clears sticky fields", { tier: "gold", password: "p" }, { tier: "", password: null }, {}],
    [
      "merges what is input-only",
      { escrow: BACKUP, keys: { a: "1", b: "2" } },
      { escrow: { days: 1 }, keys: { b: null, c: "3" } },
      { escrow: { enabled: true, days: 1 }, keys: { a: "1", c: "3" } },
    ],
    [
      "deletes a key of an input-only map",
      { keys: { a: "1", b: "2" } },
      { keys: { b: null } },
      { keys: { a: "1" } },
    ],
    ["merges a message", { backup: BACKUP }, { backup: { enabled: false } }, { backup: { days: 7 } }],
    [
      "merges a map",
      { labels: { a: "1", b: "2" } },
      { labels: { b: null, "k8s.io/x": "", "*": "3" } },
      { labels: { a: "1", "k8s.io/x": "", "*": "3" } },
    ],
    [
      "merges a map's value",
      { slots: { 1: BACKUP, 2: BACKUP } },
      { slots: { 1: { days: 0 }, 2: null } },
      { slots: { 1: { enabled: true } } },
    ],
    [
      "wipes nothing by {}",
      { backup: BACKUP, snapshot: BACKUP, labels: { a: "1" }, meta: { a: { b: 1 } } },
      { backup: {}, snapshot: {}, labels: {}, meta: { a: {} } },
      undefined,
    ],
    [
      "creates by {}",
      { image: "i" },
      { backup: {}, snapshot: {}, slots: { 1: {} }, meta: { a: {} } },
      { backup: {}, snapshot: {}, slots: { 1: {} }, meta: { a: {} } },
    ],
    ["keeps a oneof whose other member is null", { image: "i" }, { snapshot: null }, undefined],
    ["switches a oneof", { snapshot: BACKUP }, { snapshot: null, image: "" }, { image: "" }],
    [
      "replaces a list",
      { zones: ["a", "b"], users: [{ name: "u" }] },
      { zones: ["c"], users: [] },
      { zones: ["c"] },
    ],
    ["replaces a duration", { wait: "1.500s" }, { wait: "2s" }, { wait: "2s" }],
    [
      "merges a Struct",
      { meta: { a: { b: 1, c: 2 }, d: 3, e: 4 } },
      { meta: { a: { c: null }, d: { f: null, g: [null] } } },
      { meta: { a: { b: 1 }, d: { g: [null] }, e: 4 } },
    ],
    ["clears a Value by null", { anything: 1 }, { anything: null }, {}],
    ["cannot change what is immutable", { region: "eu" }, { region: null }, ["IMMUTABLE region"]],
    ["is checked against its etag", { etag: "2" }, { etag: "1", size: 1 }, ["ETAG_MISMATCH etag"]],
  ])("%s", (_, stored, body, expected) => {
    expect(apply(stored, body)).toEqual(expected ?? stored);
  });
});

test("an empty body writes nothing, as paths or as a FieldMask", () => {
  const stored = db({ protected: true, labels: { a: "1" } });
  const { patch, paths } = patchFromJson(Db, { labels: {} });
  expect(patched({ protected: true }, {})).toEqual(["INVALID_MASK "]);
  expect(dbs.applyUpdate(stored, patch, { $typeName: "google.protobuf.FieldMask", paths }).value).toEqual(
    stored,
  );
});

test("elements are taken as given, and keep only their secrets", () => {
  const stored = { users: [{ name: "u", role: "r", token: "t" }] };
  expect(patched(stored, { users: [{ name: "u", admin: true }] })).toEqual({
    users: [{ name: "u", admin: true, token: "t" }],
  });
});

test("__proto__ is a key like any other", () => {
  const body = JSON.parse('{"labels": {"__proto__": "x"}, "meta": {"__proto__": {"polluted": 1}}}');
  const { patch, paths } = patchFromJson(Db, body);
  const { value } = dbs.applyUpdate(db({}), patch, paths);
  expect(JSON.stringify({ labels: value.labels, meta: value.meta })).toBe(JSON.stringify(body));
  expect({}.polluted).toBeUndefined();
});

test("the patch shares nothing with the body, or with another patch", () => {
  const body = { meta: { list: [1] } };
  const { patch } = patchFromJson(Db, body);
  patch.meta.list.push(2);
  patch.zones.push("a");
  expect([body.meta.list, patchFromJson(Db, {}).patch.zones]).toEqual([[1], []]);
});

test.each([
  [null, undefined],
  [["hush"], undefined],
  [JSON.parse('{"__proto__": {"protected": true}}'), undefined],
  [{ nope: null }, undefined],
  [{ protected: "hush" }, "protected"],
  [{ size: "12hush" }, "size"],
  [{ size: 2 ** 53 }, "size"],
  [JSON.parse('{"ratio": 1e999}'), "ratio"],
  [{ backup: new Date(0) }, "backup"],
  [{ zones: [null] }, "zones[0]"],
  [{ slots: { x: null } }, "slots"],
  [{ answers: { yes: null } }, "answers"],
  [{ answers: { true: "hush" } }, "answers"],
  [{ wait: "hush" }, "wait"],
])("%j is refused without showing a value", (body, path) => {
  expect(() => patchFromJson(Db, body)).toThrow(
    expect.objectContaining({
      code: "MALFORMED_TEXT",
      message: expect.not.stringContaining("hush"),
      line: undefined,
      ...(path && { path }),
    }),
  );
});

test("a map with bool keys can be given whole", () => {
  expect(patched({ answers: { true: "a", false: "b" } }, { answers: { true: "c", false: null } })).toEqual({
    answers: { true: "c" },
  });
});

test("an extension is refused, since no path names one", () => {
  const Old = compile(
    "message Old { optional int32 size = 1; extensions 10; } extend Old { optional int32 more = 10; }",
    'syntax = "proto2";',
  ).getMessage("test.Old");
  expect(() => patchFromJson(Old, { "[test.more]": 1 })).toThrow("no mask can name");
});

test("deep, cyclic and bloated bodies are past a limit", () => {
  const nest = (key, depth) => JSON.parse(`${`{"${key}":`.repeat(depth)}{}${"}".repeat(depth)}`);
  const cyclic = {};
  cyclic.replica = cyclic;
  const keys = Object.fromEntries(Array.from({ length: 5000 }, (_, i) => [i, 1]));
  const bloated = { meta: { ["k".repeat(100_000)]: keys } };
  for (const body of [nest("replica", 101), { meta: nest("a", 5000) }, cyclic, bloated]) {
    expect(() => patchFromJson(Db, body)).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
  }
  expect(patchFromJson(Db, nest("replica", 90)).paths).toHaveLength(1);
});

test("a body is not changed, keeps the sign of zero, and cannot stand for another value", () => {
  const body = { ratio: -0, labels: { a: null, b: "1" }, meta: { list: [-0], gone: null } };
  const before = structuredClone(body);
  const { patch } = patchFromJson(Db, body);
  expect([patch.ratio, patch.labels, patch.meta]).toEqual([-0, { b: "1" }, { list: [-0] }]);
  expect(body).toEqual(before);
  expect(() => patchFromJson(Db, Object.create({ toJSON: () => body }))).toThrow("not a value that JSON");
});
