// A grpc-js server with fieldwise, called by Connect's gRPC client.
import { Readable } from "node:stream";
import { clone, create } from "@bufbuild/protobuf";
import { anyPack, EmptySchema } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { Metadata, ServerInterceptingCall } from "@grpc/grpc-js";
import { describe, expect, jest, test } from "@jest/globals";
import { applyReadMask, defineResource } from "fieldwise";
import { fromConnectError } from "fieldwise/connect";
import { addService, createServiceDefinition, errorFromStatus, toGrpcError } from "fieldwise/grpc";
import { ErrorInfoSchema, StatusSchema } from "fieldwise/service";
import { dial } from "../connect/loopback.js";
import { codecsOf, drain, Library, schemaOf, secret, shown, streamOf, valid } from "../service/library.js";
import { listen } from "./loopback.js";

const Book = schemaOf("Book");
const table = await codecsOf(Library);
const failure = (call) =>
  call.then(
    () => "no error",
    (error) => error,
  );

async function transportTo(handlers, options) {
  return createGrpcTransport(dial(await listen((server) => addService(server, table, handlers, options))));
}
const connect = async (handlers, options) => createClient(Library, await transportTo(handlers, options));

function fetchCutShort(transport) {
  const request = {
    $typeName: EmptySchema.typeName,
    $unknown: [{ no: 2, wireType: 2, data: Uint8Array.of(5) }],
  };
  return transport.unary({ ...Library.method.fetch, input: EmptySchema }, undefined, undefined, {}, request);
}

const returning = {
  create: ({ request }) => request.book,
  async *watch({ request }) {
    yield* [request.book, request.book];
  },
  upload: async (call) => (await drain(call)).at(-1).book,
  async *chat(call) {
    for await (const { book } of call) yield book;
  },
};
// These return timers and streams by accident, as arrow functions do.
const withCallbacks = {
  Create: (call, callback) => setImmediate(callback, null, call.request.book),
  watch: (call) => Readable.from([call.request.book, call.request.book]).pipe(call),
  upload(call, callback) {
    let last = {};
    return call
      .on("data", ({ book }) => {
        last = book;
      })
      .on("end", () => callback(null, last));
  },
  chat: (call) => call.on("data", ({ book }) => call.write(book)).on("end", () => call.end()),
};

describe.each([
  ["that return", returning],
  ["in grpc-js's own style", withCallbacks],
])("handlers %s", (_, handlers) => {
  test("have their responses filtered, in all four kinds of method", async () => {
    const client = await connect(handlers);
    expect(await client.create(valid)).toEqual(shown);
    expect(await drain(client.watch(valid))).toEqual([shown, shown]);
    expect(await client.upload(streamOf(valid, valid))).toEqual(shown);
    expect(await drain(client.chat(streamOf(...Array(100).fill(valid))))).toEqual(Array(100).fill(shown));
  });

  test("never get an invalid request", async () => {
    const onError = jest.fn();
    const client = await connect(handlers, { onError, domain: "books.example.com" });
    const bad = { book: secret };
    for (const call of [
      () => client.create(bad),
      () => drain(client.watch(bad)),
      () => client.upload(streamOf(valid, bad, valid)),
      () => drain(client.chat(streamOf(bad))),
      () => drain(client.chat(streamOf(...Array(40).fill(valid), bad, valid))),
    ]) {
      const error = await failure(call());
      expect(error.code).toBe(Code.InvalidArgument);
      expect(fromConnectError(error).violations).toMatchObject([{ path: "parent", reason: "REQUIRED" }]);
      expect(error.findDetails(ErrorInfoSchema)).toMatchObject([{ domain: "books.example.com" }]);
    }
    expect(onError).not.toHaveBeenCalled();
  });
});

test("a refused stream does not look finished to its handler", async () => {
  let outcome = Promise.resolve("not called");
  const upload = (call) => {
    outcome = drain(call).then(
      () => "finished",
      () => "failed",
    );
    return outcome.then(() => ({}));
  };
  await expect((await connect({ upload })).upload(streamOf(valid, {}))).rejects.toThrow("parent");
  expect(await outcome).toBe("failed");
});

test("a session's later messages leave out the request's own fields", async () => {
  async function* readAloud(call) {
    for await (const _ of call) yield {};
  }
  expect(
    await drain((await connect({ readAloud })).readAloud(streamOf({ book: "b", speed: 1 }, {}))),
  ).toHaveLength(2);
});

test("plain data is filtered by the resources' behaviors, and `this` is the handlers' object", async () => {
  class Handlers {
    book = { title: "t", note: "n", volumes: [{ title: "v", password: "p" }] };
    create(_) {
      return this.book;
    }
  }
  const books = defineResource(Book, { behaviors: { "test.Book.note": ["INPUT_ONLY"] } });
  const client = await connect(new Handlers(), { resources: [books] });
  expect(await client.create(valid)).toEqual(shown);
  await expect(client.fetch({})).rejects.toMatchObject({ code: Code.Unimplemented });
});

test("a request that is malformed, or expands too far, is the caller's fault", async () => {
  const transport = await transportTo({ ...returning, fetch: (_) => ({}) }, { maxMessages: 10 });
  const client = createClient(Library, transport);
  const wide = { parent: "p", book: { title: "t", volumes: Array(11).fill({ title: "v" }) } };
  for (const [reason, call] of [
    ["LIMIT_EXCEEDED", () => client.create(wide)],
    ["LIMIT_EXCEEDED", () => drain(client.chat(streamOf(wide)))],
    ["MALFORMED_BYTES", () => fetchCutShort(transport)],
  ]) {
    const error = await failure(call());
    expect(error.code).toBe(Code.InvalidArgument);
    expect(error.findDetails(ErrorInfoSchema)).toMatchObject([{ reason }]);
  }
});

test("an unreadable request is refused also after an interceptor has copied it", async () => {
  const onReceiveMessage = (request, next) => next(clone(Library.method.fetch.input, { ...request }));
  const copying = (_, call) =>
    new ServerInterceptingCall(call, { start: (next) => next({ onReceiveMessage }) });
  const port = await listen((server) => addService(server, table, { fetch: (_) => ({}) }), {
    interceptors: [copying],
  });
  await expect(fetchCutShort(createGrpcTransport(dial(port)))).rejects.toMatchObject({
    code: Code.InvalidArgument,
  });
});

test("a definition alone checks requests and filters responses, in all four kinds of method", async () => {
  const onError = jest.fn();
  const definition = createServiceDefinition(table, { onError });
  const transport = createGrpcTransport(
    dial(await listen((server) => server.addService(definition, withCallbacks))),
  );
  const client = createClient(Library, transport);
  expect(await client.create(valid)).toEqual(shown);
  expect(await drain(client.watch(valid))).toEqual([shown, shown]);
  expect(await client.upload(streamOf(valid, valid))).toEqual(shown);
  expect(await drain(client.chat(streamOf(valid)))).toEqual([shown]);

  await expect(client.create({ book: secret })).rejects.toMatchObject({ code: Code.Internal });
  await expect(client.upload(streamOf(valid, { book: secret }))).rejects.toMatchObject({
    code: Code.Internal,
  });
  expect(onError.mock.calls.map(([{ message }]) => message)).toEqual(Array(2).fill("parent: is required"));
});

describe("an error", () => {
  const stale = toGrpcError([{ path: "etag", reason: "ETAG_MISMATCH", message: "etag: is stale" }]);
  const throwing = (error) => ({
    create: (_) => Promise.reject(error),
    async *watch() {
      yield shown;
      throw error;
    },
  });

  test.each([
    ["from toGrpcError", stale, Code.Aborted, "etag: is stale"],
    ["with a gRPC code", { code: 5, message: "gone", metadata: new Headers() }, Code.NotFound, "gone"],
  ])("%s reaches the caller", async (_, error, code, rawMessage) => {
    const client = await connect(throwing(error));
    await expect(client.create(valid)).rejects.toMatchObject({ code, rawMessage });
    await expect(drain(client.watch(valid))).rejects.toMatchObject({ code, rawMessage });
  });

  test("that the request caused is the caller's", async () => {
    const client = await connect({ fetch: ({ request }) => applyReadMask(Book, secret, request.readMask) });
    await expect(client.fetch({ readMask: { paths: ["titel"] } })).rejects.toMatchObject({
      code: Code.InvalidArgument,
      rawMessage: expect.stringContaining("titel"),
    });
  });

  test.each([
    ["a command's exit code", Object.assign(new Error("mysql -phunter2"), { code: 1, cmd: "mysql" })],
    ["a DOMException's code", new DOMException("hunter2", "InvalidCharacterError")],
  ])("with %s is not taken for a status", async (_, error) => {
    const client = await connect(throwing(error), { onError() {} });
    await expect(client.create(valid)).rejects.toMatchObject({
      code: Code.Internal,
      rawMessage: "internal error",
    });
  });

  test("in the server's own mask is the server's", async () => {
    const client = await connect({ fetch: (_) => applyReadMask(Book, secret, ["titel"]) }, { onError() {} });
    await expect(client.fetch({})).rejects.toMatchObject({
      code: Code.Internal,
      rawMessage: "internal error",
    });
  });

  test("of any other kind goes to onError, not to the caller", async () => {
    const onError = jest.fn();
    const accident = Object.assign(new Error("hunter2"), { code: 11000 });
    const unknownType = { one: { typeUrl: "x/other.Vault", value: Uint8Array.of(8, 1) } };
    const client = await connect(
      { ...throwing(accident), fetch: (_) => unknownType, upload: (_) => undefined },
      { onError },
    );
    for (const call of [
      () => client.create(valid),
      () => drain(client.watch(valid)),
      () => client.fetch({}),
      () => client.upload(streamOf()),
    ]) {
      await expect(call()).rejects.toMatchObject({
        code: Code.Internal,
        rawMessage: expect.not.stringContaining("hunter2"),
      });
    }
    expect(onError.mock.calls.map(([error, method]) => `${method.name}: ${error.message}`)).toEqual([
      "Create: hunter2",
      "Watch: hunter2",
      expect.stringMatching(/^Fetch: .*other\.Vault/),
      "Upload: the handler of Upload gave no response",
    ]);
  });

  test("has its details filtered, however it is sent", async () => {
    const error = errorFromStatus(
      create(StatusSchema, { code: 6, message: "exists", details: [anyPack(Book, secret)] }),
    );
    error.metadata.set("x-note", "hi");
    const inTrailers = (_, callback) => callback({ code: 6 }, null, error.metadata);
    const emitting = (call) => void call.emit("error", error);
    const destroying = (call) => void call.destroy(error);
    for (const handlers of [
      throwing(error),
      { create: inTrailers, watch: emitting },
      { create: (_, callback) => callback(error), watch: destroying },
    ]) {
      const client = await connect(handlers);
      for (const received of [
        await failure(client.create(valid)),
        await failure(drain(client.watch(valid))),
      ]) {
        expect([received.code, received.metadata.get("x-note")]).toEqual([Code.AlreadyExists, "hi"]);
        expect(received.findDetails(Book)).toEqual([shown]);
      }
    }
  });
});

test("trailers reach the caller", async () => {
  const trailers = Metadata.fromHttp2Headers({ "x-note": "hi" });
  const client = await connect({
    create: (_, callback) => callback(null, {}, trailers),
    watch: (call) => call.write({}, () => call.end(trailers)),
  });
  const onTrailer = jest.fn();
  await client.create(valid, { onTrailer });
  await drain(client.watch(valid, { onTrailer }));
  expect(onTrailer.mock.calls.map(([headers]) => headers.get("x-note"))).toEqual(["hi", "hi"]);
});

test("a generator waits for a slow caller, and cleans up when the caller leaves", async () => {
  let cleanUp = () => {};
  const cleanedUp = new Promise((resolve) => {
    cleanUp = resolve;
  });
  async function* watch() {
    let sent = 0;
    try {
      for (; sent < 100_000; sent++) yield { title: "t".repeat(10_000) };
    } finally {
      cleanUp(sent);
    }
  }
  const client = await connect({ watch });
  const controller = new AbortController();
  const read = async () => {
    for await (const _ of client.watch(valid, { signal: controller.signal })) controller.abort();
  };
  await expect(read()).rejects.toMatchObject({ code: Code.Canceled });
  expect(await cleanedUp).toBeLessThan(1000);
});
