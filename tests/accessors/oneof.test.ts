import { create } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { getCase, getCaseOrDefault, hasCase, matchOneof, whichOneof } from "../../src/accessors/index.js";
import { coded, Kinds, Legacy, Part } from "./schema.js";

const choosing = (member, value) => create(Kinds, { theChoice: { case: member, value } });

test("whichOneof gives the field that is set, with its number", () => {
  expect(whichOneof(Kinds, choosing("bigText", "1"), "theChoice")).toMatchObject({
    name: "big_text",
    number: 4,
  });
  expect(whichOneof(Kinds, create(Kinds), "theChoice")).toBeUndefined();
});

test("a member that holds its zero value is set", () => {
  const message = choosing("text", "");
  expect(hasCase(message, "theChoice", "text")).toBe(true);
  expect(getCase(message, "theChoice", "text")).toBe("");
  expect(getCaseOrDefault(Legacy, create(Legacy, { pick: { case: "size", value: 0 } }), "pick", "size")).toBe(
    0,
  );
});

test.each([
  ["another member is set", choosing("big", 1n)],
  ["no member is set", create(Kinds)],
  ["there is no message", undefined],
])("a member is absent when %s", (_, message) => {
  expect(hasCase(message, "theChoice", "text")).toBe(false);
  expect(getCase(message, "theChoice", "text")).toBeUndefined();
  expect(getCaseOrDefault(Kinds, message, "theChoice", "text")).toBe("");
});

test.each(
  [
    [Kinds, "theChoice", "part", create(Part)],
    [Kinds, "theChoice", "big", 0n],
    [Kinds, "theChoice", "bigText", "0"],
    [Kinds, "theChoice", "color", 0],
    [Kinds, "theChoice", "json", {}],
    [Kinds, "theChoice", "boxed", { $typeName: "google.protobuf.Int32Value", value: 0 }],
    [Legacy, "pick", "size", 7],
    [Legacy, "pick", "first", 3],
    [Legacy, "pick", "high", 4],
    [Legacy, "pick", "big", "5"],
    [ValueSchema, "kind", "structValue", { $typeName: "google.protobuf.Struct", fields: {} }],
  ].map(([schema, oneof, member, value]) => ({ schema, oneof, member, value })),
)(
  "the default of $oneof / $member has the form that protobuf-es holds it in",
  ({ schema, oneof, member, value }) => {
    expect(getCaseOrDefault(schema, create(schema), oneof, member)).toEqual(value);
  },
);

test("changing a default message affects neither its parent nor the next default", () => {
  const message = create(Kinds);
  getCaseOrDefault(Kinds, message, "theChoice", "part").id = "changed";
  expect(message.theChoice.case).toBeUndefined();
  expect(getCaseOrDefault(Kinds, message, "theChoice", "part").id).toBe("");
});

test("matchOneof calls the active member's handler, and tells a member named unset from none", () => {
  const handlers = { text: (text) => `text ${text}`, unset: (flag) => `flag ${flag}`, $unset: () => "none" };
  const results = [choosing("text", "a"), choosing("unset", true), create(Kinds), undefined].map((message) =>
    matchOneof(message, "theChoice", handlers),
  );
  expect(results).toEqual(["text a", "flag true", "none", "none"]);
});

test("callers without types get an error for a wrong name, handler or message", () => {
  const message = create(Kinds, { theChoice: { case: "big", value: 1n }, lookalike: { case: "x" } });
  expect(() => hasCase(message, "the_choice", "big")).toThrow('test.Kinds has no oneof "the_choice"');
  expect(() => hasCase(message, "lookalike", "x")).toThrow(coded("INVALID_ARGUMENT"));
  expect(() => getCaseOrDefault(Kinds, message, "theChoice", "name")).toThrow(coded("INVALID_ARGUMENT"));
  expect(() => matchOneof(message, "theChoice", { $unset: () => 0 })).toThrow('has no handler for "big"');
  expect(() => whichOneof(Legacy, message, "pick")).toThrow(coded("INVALID_VALUE"));
});
