import { create, fromBinary, setExtension, toBinary } from "@bufbuild/protobuf";
import { anyPack } from "@bufbuild/protobuf/wkt";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { createCallGuard } from "fieldwise/service";
import { ExpansionCounter } from "../../src/service/expansion.js";
import { compile } from "../support/compile.js";

const registry = compile(
  `import "google/protobuf/any.proto";
  message Node {
    repeated Node list = 1;
    repeated Node groups = 2 [features.message_encoding = DELIMITED];
    map<string, Node> map = 3;
    int32 number = 4;
    repeated sint64 packed = 5;
    bytes blob = 6;
    repeated google.protobuf.Any packets = 7;
    fixed32 fixed = 8;
    extensions 100;
  }
  extend Node { Node extra = 100; }
  service Nodes { rpc Put(Node) returns (Node); }`,
  'edition = "2023";',
);
const [Node, Nodes] = [registry.getMessage("test.Node"), registry.getService("test.Nodes")];
const guardOf = (maxMessages) =>
  createCallGuard([Nodes], { maxMessages }, ({ code }, cause) => Object.assign(cause, { status: code }));
const refused = (code) => expect.objectContaining({ code, status: 3 });
const nodeOf = (count) => create(Node, { list: Array(count).fill({}) });

test("messages, groups, map entries and unknown fields count, and scalars do not", () => {
  const node = create(Node, {
    list: [{ list: [{}] }],
    groups: [{ number: 1 }],
    map: { a: {} },
    packed: [1n, -900n],
    fixed: 1,
  });
  const bytes = Uint8Array.of(...toBinary(Node, node), 0x78, 0);
  expect(() => guardOf(6).screenBinary(Node, bytes)).not.toThrow();
  expect(() => guardOf(5).screenBinary(Node, bytes)).toThrow(refused("LIMIT_EXCEEDED"));
});

test("no bytes pass that protobuf-es decodes into more messages than the limit", () => {
  const guard = guardOf(2);
  const count = ({ list, groups, map }) =>
    [...list, ...groups, ...Object.values(map)].reduce((sum, node) => sum + count(node), 1);
  const piece = fc.constantFrom(
    [10, 0],
    [10, 0, 10, 0],
    [8, 0],
    [19, 20],
    [26, 2, 18, 0],
    [34, 4],
    [34, 6],
    [42, 1, 128],
    [48, 2],
    [50, 4],
    [66, 3],
  );
  let tooLarge = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const bytes = Uint8Array.from(pieces.flat());
      try {
        if (count(fromBinary(Node, bytes)) - 1 <= 2) return;
      } catch {
        return;
      }
      tooLarge++;
      expect(() => guard.screenBinary(Node, bytes)).toThrow();
    }),
    { seed: 3, numRuns: 1500 },
  );
  expect(tooLarge).toBeGreaterThan(100);
});

test("the payloads of all of a request's Any fields and extensions count together, at any depth", () => {
  const inner = create(Node, { packets: [anyPack(Node, nodeOf(10))] });
  const request = create(Node, { packets: [anyPack(Node, nodeOf(10)), anyPack(Node, inner)], list: [{}] });
  setExtension(request.list[0], registry.getExtension("test.extra"), nodeOf(10));
  expect(() => guardOf(32).admit(Nodes.method.put, request, 0)).not.toThrow();
  expect(() => guardOf(31).admit(Nodes.method.put, request, 0)).toThrow(refused("LIMIT_EXCEEDED"));
});

test("a malformed payload is the caller's fault, and one of an unknown type is left alone", () => {
  const admit = (typeUrl) => () =>
    guardOf(9).admit(
      Nodes.method.put,
      create(Node, { packets: [{ typeUrl, value: Uint8Array.of(10, 5) }] }),
      0,
    );
  expect(admit("x/test.Node")).toThrow(refused("MALFORMED_BYTES"));
  expect(admit("x/other.Node")).not.toThrow();
});

test("messages cannot hide in an unknown field of a map entry", () => {
  const bytes = Uint8Array.of(26, 9, 26, 7, 18, 4, 10, 0, 10, 0, 0);
  expect(() => guardOf(1).screenBinary(Node, bytes)).toThrow(refused("MALFORMED_BYTES"));
});

test("nesting past 100 levels is refused", () => {
  expect(() => guardOf(1000).screenBinary(Node, new Uint8Array(200).fill(19))).toThrow(
    refused("LIMIT_EXCEEDED"),
  );
});

test("in JSON, objects and arrays count, and brackets in strings do not", () => {
  const bytes = Buffer.from(JSON.stringify({ a: ['"{{[[\\', {}], "{": {} }));
  expect(() => guardOf(4).screenJson(bytes)).not.toThrow();
  expect(() => guardOf(3).screenJson(bytes)).toThrow(refused("LIMIT_EXCEEDED"));
});

const unchecked = "features.utf8_validation = NONE";

test.each([
  [true, 'syntax = "proto3";', "string text = 1;"],
  [false, 'syntax = "proto2";', "optional string text = 1;"],
  [true, 'edition = "2023";', "string text = 1;"],
  [false, 'edition = "2023";', `string text = 1 [${unchecked}];`],
  [false, `edition = "2023"; option ${unchecked};`, "string text = 1;"],
])("invalid UTF-8 is refused (%p) as the schema asks: %s %s", (isRefused, header, field) => {
  const schema = compile(`message Note { ${field} }`, header).getMessage("test.Note");
  const count = () => new ExpansionCounter(1).add(schema, Uint8Array.of(0x0a, 1, 0xff));
  if (isRefused) expect(count).toThrow("not valid UTF-8");
  else expect(count).not.toThrow();
});
