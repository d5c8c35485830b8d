import { clone, create, createRegistry, toJson } from "@bufbuild/protobuf";
import { AnySchema, anyPack } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient, createRouterTransport } from "@connectrpc/connect";
import { describe, expect, jest, test } from "@jest/globals";
import { defineResource } from "fieldwise";
import { createFieldwiseInterceptor, createServerOptions, fromConnectError } from "fieldwise/connect";
import { drain, Library, messageOf, schemaOf, secret, shown, streamOf, valid } from "../service/library.js";
import { compileFiles } from "../support/compile.js";

const [Book, Parcel] = ["Book", "Parcel"].map(schemaOf);

function serve(handlers, router = { interceptors: [createFieldwiseInterceptor()] }, transport = {}) {
  return createClient(
    Library,
    createRouterTransport((routes) => routes.service(Library, handlers), { router, transport }),
  );
}

const lacksParent = { code: Code.InvalidArgument, rawMessage: "parent: is required" };

describe("a unary call", () => {
  test("is refused before its handler runs", async () => {
    const handler = jest.fn();
    const error = await serve({ create: handler })
      .create({ book: secret })
      .catch((thrown) => thrown);
    expect(fromConnectError(error).violations).toEqual([
      { path: "parent", reason: "REQUIRED", message: "parent: is required" },
    ]);
    expect(handler).not.toHaveBeenCalled();
  });

  test("reaches its handler with every field", async () => {
    const book = messageOf("Book", { name: "n", etag: "e", uid: "u", password: "p" });
    const update = jest.fn(() => ({}));
    await serve({ update }).update({ book, updateMask: { paths: ["password"] } });
    expect(update.mock.calls[0][0].book).toEqual(book);
  });

  test("answers without INPUT_ONLY fields, and the handler's object keeps them", async () => {
    const stored = clone(Book, secret);
    expect(await serve({ create: () => stored }).create(valid)).toEqual(shown);
    expect(stored).toEqual(secret);
  });

  test("with a mask past the limits is the caller's fault", async () => {
    const call = serve({}).update({ book: {}, updateMask: { paths: Array(250_001).fill("a") } });
    await expect(call).rejects.toMatchObject({
      code: Code.InvalidArgument,
      rawMessage: expect.stringContaining("at most"),
    });
  });
});

describe("a stream", () => {
  const client = serve({
    watch: () => streamOf(secret, secret),
    upload: async (requests) => (await drain(requests)).at(-1).book,
    async *chat(requests) {
      for await (const { book } of requests) yield book;
    },
  });

  test("loses the INPUT_ONLY fields of every response", async () => {
    expect(await drain(client.watch(valid))).toEqual([shown, shown]);
    expect(await client.upload(streamOf(valid, valid))).toEqual(shown);
    expect(await drain(client.chat(streamOf(valid, valid)))).toEqual([shown, shown]);
  });

  test("ends at any invalid request", async () => {
    await expect(drain(client.watch({ book: secret }))).rejects.toMatchObject(lacksParent);
    await expect(client.upload(streamOf(valid, { book: secret }))).rejects.toMatchObject(lacksParent);
    await expect(drain(client.chat(streamOf(valid, { book: secret })))).rejects.toMatchObject(lacksParent);
  });

  test("that fails on the way out still runs its handler's clean-up", async () => {
    const cleanUp = jest.fn();
    async function* watch() {
      try {
        yield { ...secret, volumes: [create(Parcel)] };
      } finally {
        cleanUp();
      }
    }
    await expect(drain(serve({ watch }).watch(valid))).rejects.toMatchObject({ code: Code.Internal });
    expect(cleanUp).toHaveBeenCalled();
  });
});

describe("a stream whose first message names a resource", () => {
  async function* echo(requests) {
    for await (const _ of requests) yield {};
  }
  const client = serve({ readAloud: echo, readMany: echo, sign: echo });
  const opening = { book: "b", speed: 1 };

  test("needs the request's own fields only there", async () => {
    expect(await drain(client.readAloud(streamOf(opening, {}, { speed: 2 })))).toHaveLength(3);
    await expect(drain(client.readAloud(streamOf({ speed: 1 }, opening)))).rejects.toThrow(
      "book: is required",
    );
  });

  test("still checks inside what a later message holds", async () => {
    await expect(drain(client.readAloud(streamOf(opening, { header: {} })))).rejects.toThrow("header.token");
  });

  test("is told apart from a stream of another method's requests, and from one that names none", async () => {
    await expect(drain(client.readMany(streamOf(opening, { speed: 1 })))).rejects.toThrow(
      "book: is required",
    );
    await expect(drain(client.sign(streamOf({ text: "t" }, {})))).rejects.toThrow("text: is required");
  });
});

describe("an Any in a response", () => {
  const Vault = compileFiles({
    "vault.proto": `syntax = "proto3"; package other; import "google/api/field_behavior.proto";
      message Vault { string id = 1; string key = 2 [(google.api.field_behavior) = INPUT_ONLY]; }`,
  }).getMessage("other.Vault");
  const vault = (init) => ({ one: anyPack(Vault, create(Vault, init)) });

  function parcelOf(book) {
    const any = anyPack(Book, book);
    const many = [anyPack(AnySchema, any), anyPack(Parcel, create(Parcel, { one: any })), create(AnySchema)];
    return create(Parcel, { one: any, many, byKey: { k: any }, result: { case: "response", value: any } });
  }

  test("loses its INPUT_ONLY fields wherever it stands, and the handler's object keeps them", async () => {
    const stored = parcelOf(secret);
    expect(await serve({ fetch: () => stored }).fetch({})).toEqual(parcelOf(shown));
    expect(stored).toEqual(parcelOf(secret));
  });

  test("of an unknown type is an error that names the type", async () => {
    await expect(serve({ fetch: () => vault({ key: "k" }) }).fetch({})).rejects.toMatchObject({
      code: Code.Internal,
      rawMessage: expect.stringMatching(/^one: cannot check "other.Vault"/),
    });
  });

  test("is resolved through the registry option, also for JSON", async () => {
    const options = createServerOptions([Library], { registry: createRegistry(Vault) });
    const json = { useBinaryFormat: false, jsonOptions: options.jsonOptions };
    const parcel = await serve({ fetch: () => vault({ id: "a", key: "k" }) }, options, json).fetch({});
    expect(toJson(Parcel, parcel, options.jsonOptions)).toEqual({
      one: { "@type": "type.googleapis.com/other.Vault", id: "a" },
    });
  });

  test.each([
    ["has bytes but no type", { ...anyPack(Book, secret), typeUrl: "" }],
    ["is cut short", { ...anyPack(Book, secret), value: anyPack(Book, secret).value.slice(0, -1) }],
    [
      "nests past the limit",
      Array(100)
        .fill()
        .reduce((any) => anyPack(AnySchema, any), anyPack(Book, secret)),
    ],
  ])("that %s is never sent", async (_, one) => {
    await expect(serve({ fetch: () => ({ one }) }).fetch({})).rejects.toMatchObject({ code: Code.Internal });
  });
});

describe("the server options", () => {
  test("want a list of services", () => {
    expect(() => createServerOptions(Library)).toThrow(expect.objectContaining({ code: "INVALID_ARGUMENT" }));
  });

  test("refuse a request that could fill the heap before it is decoded", async () => {
    const client = serve({ create: () => ({}) }, createServerOptions([Library]));
    const titled = (length) => ({ parent: "p", book: { title: "t".repeat(length) } });
    await client.create(titled(1_000_000));
    await expect(client.create(titled(2 ** 20))).rejects.toMatchObject({ code: Code.ResourceExhausted });
  });

  test("run your interceptors before the check", async () => {
    const authenticate = () => () => Promise.reject(new ConnectError("who?", Code.Unauthenticated));
    const client = serve({}, createServerOptions([Library], { interceptors: [authenticate] }));
    await expect(client.create({})).rejects.toMatchObject({ code: Code.Unauthenticated });
  });

  test("drop a field that is INPUT_ONLY in a resource's options", async () => {
    const books = defineResource(Book, { behaviors: { "test.Book.note": ["INPUT_ONLY"] } });
    const options = createServerOptions([Library], { resources: [books] });
    expect(await serve({ create: () => ({ ...secret, note: "n" }) }, options).create(valid)).toEqual(shown);
  });

  test("drop a field that is INPUT_ONLY by option", async () => {
    const options = createServerOptions([Library], { behaviors: { "test.Book.note": ["INPUT_ONLY"] } });
    expect(await serve({ create: () => ({ ...secret, note: "n" }) }, options).create(valid)).toEqual(shown);
  });
});
