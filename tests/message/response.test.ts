import { create } from "@bufbuild/protobuf";
import { AnySchema, anyPack, DurationSchema } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { checkReturnable, filterResponse, Location } from "../../src/message/index.js";
import { combineOptions, messageRules } from "../../src/schema/index.js";
import { labels, message, Proto2, Server, Widget, widgets } from "../resource/schemas.js";

const Settings = widgets.getMessage("widgets.v1.Settings");
const filter = (response, resources = [], own = {}) =>
  filterResponse(messageRules(Server, combineOptions([Server.file], resources, own)), response);

test("a response with nothing to drop is returned as it is", () => {
  const plugin = anyPack(Settings, create(Settings, { env: { a: "1" } }));
  const response = create(Server, {
    logins: [{ user: "a" }],
    plugin,
    engine: anyPack(DurationSchema, create(DurationSchema)),
  });
  expect(filter(response)).toBe(response);
});

test("plain data is filtered, also when a class holds it in getters", () => {
  class Row {
    get host() {
      return "h";
    }
    get password() {
      return "p";
    }
  }
  expect(
    filter({ rootPassword: "p", logins: [{ password: "p" }], database: new Row(), volumes: null }),
  ).toMatchObject({
    rootPassword: "",
    logins: [{ password: "" }],
    database: { host: "h", password: "" },
  });
});

test("filtered plain data is still plain data, with nothing more set", () => {
  const hiding = (schema, field) =>
    messageRules(
      schema,
      combineOptions([schema.file], [], { behaviors: { [`${schema.typeName}.${field}`]: ["INPUT_ONLY"] } }),
    );
  const filtered = (schema, field, data) => create(schema, filterResponse(hiding(schema, field), data));
  expect(filtered(Widget, "note", { note: "n", title: "t" })).toEqual(create(Widget, { title: "t" }));
  expect(filtered(Proto2, "on", { id: "a", on: true })).toEqual(create(Proto2, { id: "a" }));
});

test("the behaviors of several resources add up", () => {
  const hiding = (field) =>
    defineResource(Server, { behaviors: { [`widgets.v1.${field}`]: ["INPUT_ONLY"] } });
  const response = message(Server, { note: "n", logins: [{ user: "u", role: "r" }] });
  expect(filter(response, [hiding("Server.note"), hiding("Login.role")])).toEqual(
    message(Server, { logins: [{ user: "u" }] }),
  );
});

test("an Any of an unknown type throws, unless the type is opaque or in the registry", () => {
  const plugin = anyPack(Widget, create(Widget, { secret: "s" }));
  const respond = (options) =>
    defineResource(Server, options).prepareResponse(create(Server, { plugin })).plugin;
  expect(respond).toThrow(expect.objectContaining({ code: "NOT_FOUND", path: "plugin" }));
  expect(respond({ opaque: [Widget.typeName] })).toEqual(plugin);
  expect(respond({ registry: widgets }).value).toHaveLength(0);
});

test("a secret that a later field overwrites does not stay in the bytes", () => {
  const value = Uint8Array.of(0x12, 1, 0x73, 0x12, 0);
  expect(
    filter(create(Server, { plugin: { typeUrl: "t/widgets.v1.Settings", value } })).plugin.value,
  ).toHaveLength(0);
});

test("Any inside Any counts towards the depth limit", () => {
  let response = create(Server);
  for (let depth = 0; depth < 60; depth++) response = create(Server, { plugin: anyPack(Server, response) });
  expect(() => filter(response)).toThrow(expect.objectContaining({ code: "LIMIT_EXCEEDED" }));
});

test.each([
  [{}, ["NEWER_SCHEMA listeners[1].filter", "NEWER_SCHEMA listeners[2].filter"]],
  [{ opaque: ["other.Plugin"] }, []],
  [{ behaviors: { "widgets.v1.Listener.filter": ["INPUT_ONLY"] } }, []],
  [{ behaviors: { "widgets.v1.Listener.filter": ["OUTPUT_ONLY"] } }, []],
])("with %j, a request is checked for each Any that no response could hold", (options, expected) => {
  const Listener = widgets.getMessage("widgets.v1.Listener");
  const unknown = create(AnySchema, { typeUrl: "type.googleapis.com/other.Plugin" });
  const filters = [
    anyPack(Settings, create(Settings)),
    unknown,
    anyPack(Listener, create(Listener, { filter: unknown })),
  ];
  const { fields } = messageRules(Server, combineOptions([Server.file], [], options));
  const violations = [];
  const at = new Location(undefined, fields.get(Server.field.listeners));
  checkReturnable(
    at,
    filters.map((filter) => create(Listener, { filter })),
    violations,
  );
  expect(labels(violations)).toEqual(expected);
});
