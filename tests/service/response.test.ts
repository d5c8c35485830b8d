import { create, toBinary } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { createClient, createRouterTransport } from "@connectrpc/connect";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { defineResource } from "fieldwise";
import { createFieldwiseInterceptor } from "fieldwise/connect";
import { compile } from "../support/compile.js";

const registry = compile(
  `import "google/protobuf/any.proto";
  message Node {
    string text = 1;
    string password = 2 [@INPUT_ONLY];
    repeated sint64 pins = 3 [@INPUT_ONLY];
    Node child = 4;
    Node group = 5 [features.message_encoding = DELIMITED];
    Node secret_group = 6 [features.message_encoding = DELIMITED, @INPUT_ONLY];
    repeated Node list = 7;
    map<string, Node> map = 8;
    oneof choice { double key = 9 [@INPUT_ONLY]; Node other = 20000; }
  }
  service Nodes { rpc Get(Node) returns (google.protobuf.Any); }`,
  'edition = "2023";',
);
const [Node, Nodes] = [registry.getMessage("test.Node"), registry.getService("test.Nodes")];
const encode = (init) => toBinary(Node, create(Node, init));

/** The bytes that a caller gets, when the handler packs `value`. */
async function sent(value) {
  const any = { ...anyPack(Node, create(Node)), value };
  const transport = createRouterTransport((routes) => routes.service(Nodes, { get: () => any }), {
    router: { interceptors: [createFieldwiseInterceptor()] },
  });
  return [...(await createClient(Nodes, transport).get({})).value];
}

test("dropping from an Any's bytes agrees with prepareResponse", async () => {
  const text = fc.string({ maxLength: 200, size: "max" });
  const node = (depth) =>
    fc.record(
      {
        text,
        password: text,
        pins: fc.array(fc.bigInt(-999n, 999n)),
        choice: fc.constantFrom({ case: "key", value: 1 }, { case: "other", value: { password: "p" } }),
        ...(depth > 0 && {
          child: node(depth - 1),
          group: node(depth - 1),
          secretGroup: node(depth - 1),
          list: fc.array(node(depth - 1), { maxLength: 2 }),
          map: fc.record({ a: node(depth - 1) }),
        }),
      },
      { requiredKeys: [] },
    );
  const nodes = defineResource(Node);
  await fc.assert(
    fc.asyncProperty(node(2), async (init) => {
      expect(await sent(encode(init))).toEqual([...encode(nodes.prepareResponse(create(Node, init)))]);
    }),
    { seed: 1 },
  );
});

test("a value that a later field overwrites is dropped too", async () => {
  const later = encode({ choice: { case: "other", value: {} } });
  const bytes = Uint8Array.of(...encode({ choice: { case: "key", value: 7 } }), ...later);
  expect(await sent(bytes)).toEqual([...later]);
});

test("a field that runs past the end of its message is never sent", async () => {
  // A child of two bytes, whose text claims the password that follows it.
  await expect(sent(Uint8Array.of(0x22, 2, 0x0a, 3, 0x12, 1, 0x70))).rejects.toThrow("internal");
});
