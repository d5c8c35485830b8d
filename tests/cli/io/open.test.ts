import { expect, test } from "@jest/globals";
import { workspace } from "../support.js";

const { run } = workspace({
  "api/notes.proto":
    'syntax = "proto2"; package notes; import "api/other.proto"; message Note { optional string text = 1; extensions 9; }',
  "api/other.proto": 'syntax = "proto2"; package other; message Note {}',
  "api/extra.proto":
    'syntax = "proto2"; package extra; import "api/notes.proto"; extend notes.Note { optional int32 stars = 9; }',
  "data/a.txtpb":
    '# proto-import: api/extra.proto\n# proto-file: //third_party/api/notes.proto\n# proto-message: Note\ntext: "x" [extra.stars]: 5',
  "lost.txtpb": "# proto-file: api/lost.proto\n# proto-message: Lost\n",
  "cluster.prototxt":
    '# proto-file: tensorflow/core/protobuf/cluster.proto\n# proto-message: ClusterDef\njob { name: "ps" }',
  "service.yaml": "# Licence\ntype: tensorflow.JobDef\nname: ps\n",
  "METADATA.pb": 'description: "a"',
  "b.json": '{"description": "b"}',
});

test.each([
  ["data/a.txtpb", { text: "x", "[extra.stars]": 5 }],
  ["cluster.prototxt", { job: [{ name: "ps" }] }],
  ["service.yaml", { name: "ps" }],
])("the header of %s supplies its schema and type", (name, json) => {
  const { stdout, stderr } = run(`convert ${name} --to json`);
  expect([stderr, JSON.parse(stdout)]).toEqual(["", json]);
});

test("--type wins over a header", () => {
  expect(run("convert cluster.prototxt --to json -t JobDef").stderr).toContain('unknown key "job" in JobDef');
});

test("a header's file that is nowhere is named", () => {
  expect(run("convert lost.txtpb --to json").stderr).toContain(
    'lost.txtpb: error: no folder from here upward has "api/lost.proto"',
  );
});

test("--from txtpb is for the .pb file among files of other formats", () => {
  expect(run("update METADATA.pb b.json --from txtpb -t Cluster -m description").stdout).toBe(
    'description: "b"\n',
  );
});
