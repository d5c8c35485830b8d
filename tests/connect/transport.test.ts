// A client with generated codecs, calling a stock Connect server.
import { create } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import {
  compressionGzip,
  createConnectTransport,
  createGrpcTransport,
  createGrpcWebTransport,
} from "@connectrpc/connect-node";
import { describe, expect, jest, test } from "@jest/globals";
import { createCodecTransport } from "fieldwise/connect";
import { codecsOf, drain, Library, library, schemaOf, secret, streamOf, valid } from "../service/library.js";
import { listen } from "./loopback.js";

const [Book, CreateBookRequest] = ["Book", "CreateBookRequest"].map(schemaOf);
const table = await codecsOf(Library);

const echo = {
  create: ({ book }) => book ?? {},
  fetch: (_, { requestMethod }) => ({ one: anyPack(Book, create(Book, { title: requestMethod })) }),
  watch: ({ book }) => streamOf(book, {}),
  upload: async (requests) => (await drain(requests)).at(-1).book,
  async *chat(requests) {
    for await (const { book } of requests) yield book;
  },
};

async function connect(createTransport, options = {}, handlers = echo) {
  const server = await listen({
    routes: (router) => router.service(Library, handlers),
    jsonOptions: { registry: library },
  });
  return createClient(
    Library,
    createCodecTransport(createTransport, { ...server, codecs: [table], ...options }),
  );
}

describe.each([
  ["Connect", createConnectTransport, {}],
  ["gRPC", createGrpcTransport, {}],
  ["gRPC-Web, compressed", createGrpcWebTransport, { sendCompression: compressionGzip, compressMinBytes: 0 }],
  ["Connect in JSON", createConnectTransport, { useBinaryFormat: false }],
])("over %s", (_, createTransport, options) => {
  test("all four kinds of method carry their messages, empty ones too", async () => {
    const client = await connect(createTransport, options);
    expect(await client.create(valid)).toEqual(secret);
    expect(await client.create({})).toEqual(create(Book));
    expect(await drain(client.watch(valid))).toEqual([secret, create(Book)]);
    expect(await client.upload(streamOf({}, valid))).toEqual(secret);
    expect(await drain(client.chat(streamOf(valid, valid)))).toEqual([secret, secret]);
  });

  test("interceptors see the real method and messages, and can change them", async () => {
    const seen = [];
    const spy = (next) => async (request) => {
      const [message] = request.stream ? await drain(request.message) : [request.message];
      expect(message).toEqual(create(CreateBookRequest, { book: { title: "t" } }));
      const changed = create(CreateBookRequest, valid);
      const response = await next({ ...request, message: request.stream ? streamOf(changed) : changed });
      seen.push(request.method, response.method);
      if (!response.stream) expect(response.message).toEqual(secret);
      return response;
    };
    const client = await connect(createTransport, { ...options, interceptors: [spy] });
    expect(await client.create({ book: { title: "t" } })).toEqual(secret);
    expect(await drain(client.chat(streamOf({ book: { title: "t" } })))).toEqual([secret]);
    const { create: unary, chat } = Library.method;
    expect(seen.map((method) => [unary, chat].indexOf(method))).toEqual([0, 0, 1, 1]);
  });

  test("an error reaches the caller, and ends the stream of requests", async () => {
    const upload = () => Promise.reject(new ConnectError("no", Code.NotFound));
    const client = await connect(createTransport, options, { upload });
    const ended = jest.fn(async () => ({ done: true }));
    const endless = {
      [Symbol.asyncIterator]: () => ({
        next: () => new Promise((resolve) => setImmediate(resolve, { value: valid })),
        return: ended,
        throw: ended,
      }),
    };
    await expect(client.upload(endless)).rejects.toMatchObject({ code: Code.NotFound });
    await new Promise(setImmediate);
    expect(ended).toHaveBeenCalled();
  });

  test("a value that its field cannot hold fails the call", async () => {
    const client = await connect(createTransport, options);
    await expect(client.create({ book: { volumes: [7] } })).rejects.toMatchObject({ code: Code.Internal });
  });
});

test("the codecs do the work, also for GET", async () => {
  const { input, output } = table.methods.fetch;
  const fetch = {
    input: { toBinary: jest.fn(input.toBinary) },
    output: { fromBinary: jest.fn(output.fromBinary) },
  };
  const client = await connect(createConnectTransport, {
    useHttpGet: true,
    codecs: [{ ...table, methods: { fetch } }],
  });
  expect((await client.fetch({ header: { token: "t" } })).one).toEqual(
    anyPack(Book, create(Book, { title: "GET" })),
  );
  expect([fetch.input.toBinary.mock.calls.length, fetch.output.fromBinary.mock.calls.length]).toEqual([1, 1]);
  expect(await client.create(valid)).toEqual(secret);
});

test("JSON knows the service's types in an Any", async () => {
  const client = await connect(createConnectTransport, { useBinaryFormat: false });
  expect((await client.fetch({})).one).toEqual(anyPack(Book, create(Book, { title: "POST" })));
});

test("a transport whose default is JSON, as in a browser, sends binary", async () => {
  const inBrowser = (options) => createConnectTransport({ useBinaryFormat: false, ...options });
  expect(await (await connect(inBrowser)).create(valid)).toEqual(secret);
});

test.each(["readUnknownFields", "writeUnknownFields"])("%s: false is refused at set-up", async (name) => {
  await expect(connect(createGrpcTransport, { binaryOptions: { [name]: false } })).rejects.toThrow(name);
});

test.each([
  { useBinaryFormat: false },
  { interceptors: [] },
  { binaryOptions: { readUnknownFields: false } },
  { binaryOptions: { writeUnknownFields: false } },
])("a function that overrides %j fails the call before anything is sent", async (override) => {
  const handler = jest.fn(() => ({}));
  const overriding = (options) => createConnectTransport({ ...options, ...override });
  await expect((await connect(overriding, {}, { create: handler })).create(valid)).rejects.toThrow(
    "unchanged",
  );
  expect(handler).not.toHaveBeenCalled();
});
