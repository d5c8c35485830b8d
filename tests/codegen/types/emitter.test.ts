import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { root } from "../../support/compile.js";
import { IS, Project } from "../../types/project.js";

const file = (pkg, body, syntax = "proto3") =>
  `syntax = "${syntax}"; package ${pkg}; import "google/api/field_behavior.proto"; ${body}`.replace(
    /@([A-Z_]+)/g,
    "(google.api.field_behavior) = $1",
  );

const project = new Project({
  "proto/google/api/field_behavior.proto": readFileSync(join(root, "proto/google/api/field_behavior.proto")),
  // Outside the run, so it has no `_types` file.
  "proto/vendor/key.proto": file(
    "vendor",
    `message Part { Key key = 1 [@REQUIRED]; string pin = 2 [@INPUT_ONLY]; string uid = 3 [@OUTPUT_ONLY]; }
     message DbInput { string id = 1 [@REQUIRED]; }
     message Key { string id = 1 [json_name = "keyID"]; }`,
  ),
  "proto/app/part.proto": file(
    "parts",
    `message Part { Size size = 1 [@REQUIRED]; string token = 2 [@INPUT_ONLY]; string state = 3 [@OUTPUT_ONLY]; repeated Part parts = 4; }
     message Size { int64 bytes = 1; }`,
  ),
  "proto/app/old.proto": file(
    "old",
    "message Old { required Old next = 1; required int32 n = 2; optional string pin = 3 [default = 'x', @INPUT_ONLY]; }",
    "proto2",
  ),
  "proto/app/db.proto": file(
    "app",
    `import "app/part.proto"; import "vendor/key.proto";
     import "google/protobuf/field_mask.proto"; import "google/protobuf/struct.proto";
     import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
     message Db {
       string name = 1 [@IDENTIFIER, @REQUIRED];
       optional string etag = 2 [@REQUIRED];
       string tier = 3 [@REQUIRED];
       parts.Part main = 4 [@REQUIRED];
       google.protobuf.Timestamp create_time = 5 [@OUTPUT_ONLY, @REQUIRED];
       google.protobuf.Timestamp expire_time = 6;
       string password = 7 [@INPUT_ONLY];
       parts.Size seed = 8 [@INPUT_ONLY];
       string shown = 9 [@INPUT_ONLY, @OUTPUT_ONLY];
       repeated parts.Part parts = 10;
       map<string, parts.Part> by_name = 11;
       map<int32, parts.Part> slots = 12;
       oneof source { parts.Part part = 13; string url = 14; string secret = 15 [@INPUT_ONLY]; string found = 16 [@OUTPUT_ONLY]; }
       vendor.Part vendor = 17;
       parts.Part observed = 18 [@OUTPUT_ONLY];
       google.protobuf.Struct extra = 19;
       parts.Size limit = 20 [json_name = "max-size"];
     }
     message Strict {
       oneof kind { string a = 1 [@REQUIRED]; parts.Size b = 2 [@REQUIRED]; string c = 3 [@OUTPUT_ONLY]; }
       optional bool flag = 4 [@REQUIRED];
       google.protobuf.Int32Value count = 5 [@REQUIRED];
       repeated string to_string = 6 [@REQUIRED];
     }
     message Job { string id = 1 [@REQUIRED]; JobInput input = 2; Extract extract = 3; }
     message JobInput { string uri = 1 [@REQUIRED]; }
     message Extract { oneof kind { string a = 1; string b = 2 [@OUTPUT_ONLY]; } }
     message Omit {}
     message Part { parts.Part other = 1; vendor.DbInput input = 2; }
     message CreateDbRequest { Db db = 1 [@REQUIRED]; }
     message UpdateDbRequest { Db db = 1 [@REQUIRED]; google.protobuf.FieldMask update_mask = 2; }
     message DeleteDbRequest { string etag = 1 [@REQUIRED]; }
     service Dbs { rpc CreateDb(CreateDbRequest) returns (Db); }`,
  ),
});

const prelude = (gen) => `
  import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
  import type { Client, ServiceImpl } from "@connectrpc/connect";
  import { defineResource, normalizeMask, type Resource, type Result } from "fieldwise";
  import { type Db, DbSchema, type Dbs, type Strict, StrictSchema } from "./${gen}/app/db_pb.js";
  import type * as t from "./${gen}/app/db_types.js";
  import type { OldChecked, OldInput, OldOutput } from "./${gen}/app/old_types.js";
  export * from "./${gen}/app/db_pb.js";
  export * from "./${gen}/app/db_types.js";
  ${IS}
  declare const db: Db, input: t.DbInput, checked: t.DbChecked, output: t.DbOutput, client: Client<typeof Dbs>;
  const dbs = defineResource(DbSchema);
  const part = { size: { bytes: 1n } };
  const least = { tier: "a", main: part };
  const strict = { kind: { case: "b", value: {} }, flag: false, count: 0, toString$: ["a"] } satisfies t.StrictInput;`;

const dbWith = (fields) => `const value: t.DbInput = { ...least, ${fields} };`;

const accepted = {
  "an Input needs neither the identifier nor the etag": "const value: t.DbInput = least;",
  "an Input takes every writable field":
    dbWith(`name: "a", password: "p", expireTime: { seconds: 1n }, extra: { a: [1] },
    parts: [part], byName: { a: part }, slots: { 1: part }, source: { case: "part", value: part }, vendor: { key: {} }`),
  "a oneof may stay unset": dbWith("source: { case: undefined }"),
  "an Input goes where an init object goes": `create(DbSchema, input); create(StrictSchema, strict as t.StrictInput);
    client.createDb({ db: input }); client.createDb({ db: input } as t.CreateDbRequestInput); const loose: Record<string, unknown> = input;`,
  "a patch is partial, or a message that was read":
    "const requests: t.UpdateDbRequestInput[] = [{ db: {} }, { db }];",
  "a type with no behaviors is the stock type": `is<import("./gen/app/db_pb.js").Omit>()({} as t.OmitOutput);`,
  "a schema's own JobInput keeps its name": `const job: t.JobInput$ = { id: "a", input: { uri: "u" } satisfies t.JobInputInput };`,
  "names that other packages have too": `const value: t.PartInput = { other: part, input: { id: "a" } };`,
  "Checked and Output go where a message goes": `const messages: Db[] = [checked, output]; toBinary(DbSchema, output);
    create(DbSchema, output); dbs.applyUpdate(checked, output); const loose: Record<string, unknown> = output;`,
  "a checked create needs no !": `const result = dbs.prepareCreate<t.DbChecked>(db);
    if (result.ok) is<bigint[]>()([result.value.main.size.bytes, ...result.value.parts.map((each) => each.size.bytes)]);`,
  "Checked reaches other packages, maps and oneofs": `checked.vendor?.key.id; checked.slots[1]?.size.bytes;
    if (checked.source.case === "part") checked.source.value.size.bytes;`,
  "Checked has REQUIRED scalars and oneofs": `const value = {} as t.StrictChecked;
    is<boolean>()(value.flag); is<number>()(value.count); is<"a" | "b" | "c">()(value.kind.case);`,
  "Checked leaves the etag and OUTPUT_ONLY fields to the server": `is<string | undefined>()(checked.etag);
    is<Db["createTime"]>()(checked.createTime); is<Db["observed"]>()(checked.observed); checked.main.state = "READY";`,
  "a response is an Output": `const value: t.DbOutput = dbs.prepareResponse(db); is<Db>()(dbs.prepareResponse(db));
    const service: ServiceImpl<typeof Dbs> = { createDb: (): t.DbOutput => dbs.prepareResponse(db) };`,
  "a response is an Output in a promise or a union": `const get = async (): Promise<t.DbOutput | undefined> => dbs.prepareResponse(db);
    const later: Promise<t.DbOutput> = Promise.resolve(db).then((each) => dbs.prepareResponse(each));`,
  "a result is the plain message unless more is asked": `const { password } = dbs.prepareResponse(db); is<string>()(password);
    const result = dbs.prepareCreate(db); if (result.ok) is<Db>()(result.value);`,
  "a generic resource gives its own message": `<T extends Db>(resource: Resource<T>, message: T): Result<T> => {
    let response = resource.prepareResponse(message); response = message; return resource.prepareCreate(response); };`,
  "an Output has no INPUT_ONLY values at any depth": `is<never[]>()([output.password, output.main!.token, output.observed!.token,
    output.parts[0]!.parts[0]!.token, output.byName.a!.token, output.vendor!.pin]); is<undefined>()(output.seed);
    is<"part" | "url" | "found" | undefined>()(output.source.case);`,
  "OUTPUT_ONLY wins over INPUT_ONLY": "is<string>()(output.shown);",
  "proto2's required counts":
    "is<number[]>()([({} as OldChecked).next.next.n, ({} as OldInput).next.n]); is<never[]>()([({} as OldOutput).pin]);",
  "masks take custom JSON names": `normalizeMask(DbSchema, ["max-size.bytes", "limit", "vendor.key.keyID", "vendor.key.key_i_d"]);`,
};

const refused = {
  "a missing REQUIRED field": ["const value: t.DbInput = { main: part };", /'tier' is missing/],
  "one missing in a list": [dbWith("parts: [{ ...part, parts: [{}] }]"), /'size' is missing/],
  "one missing in a map": [dbWith("byName: { a: {} }"), /'size' is missing/],
  "one missing in a oneof": [dbWith(`source: { case: "part", value: {} }`), /'size' is missing/],
  "one missing outside the run": [dbWith("vendor: {}"), /'key' is missing/],
  "one missing in a request": [
    `const value: t.CreateDbRequestInput = { db: { tier: "a" } };`,
    /'main' is missing/,
  ],
  "a missing patch": ["const value: t.UpdateDbRequestInput = {};", /'db' is missing/],
  "a Delete without its REQUIRED etag": ["const value: t.DeleteDbRequestInput = {};", /'etag' is missing/],
  "an undefined REQUIRED field": [
    "const value: t.StrictInput = { ...strict, flag: undefined };",
    /'undefined'/,
  ],
  "an unset REQUIRED oneof": [
    "const value: t.StrictInput = { ...strict, kind: { case: undefined } };",
    /undefined/,
  ],
  "an OUTPUT_ONLY field": [dbWith("createTime: { seconds: 1n }"), /not assignable/],
  "an OUTPUT_ONLY field in a variable": [
    `const ready = { ...part, state: "a" }; ${dbWith("parts: [ready]")}`,
    /'state'/,
  ],
  "an OUTPUT_ONLY member of a oneof": [dbWith(`source: { case: "found", value: "a" }`), /"found"/],
  "a stored message as an Output": ["const value: t.DbOutput = db;", /to type 'DbOutput'/],
  "a created resource as an Output": [
    "const unwrap = <T>(result: Result<T>): T => null as never; const value: t.DbOutput = unwrap(dbs.prepareCreate(db));",
    /to type 'DbOutput'/,
  ],
  "an unchecked message as Checked": ["const value: t.DbChecked = db;", /'main'/],
  "a response as Checked": [`const value: t.DbChecked = dbs.prepareResponse(db, ["name"]);`, /'main'/],
  "a response as a type of one's own": ["const value: Db & { more: 1 } = dbs.prepareResponse(db);", /'more'/],
  "a create that claims to give an Output": [
    "const value: Result<t.DbOutput> = dbs.prepareCreate<t.DbOutput>(db);",
    /to type 'DbOutput'/,
  ],
  "using an INPUT_ONLY field of an Output": ["output.password.length;", /'never'/],
  "a typo after a custom JSON name": [
    `normalizeMask(DbSchema, ["max-size.byts"]);`,
    /Size has no field byts/,
  ],
};

const cases = [...Object.values(accepted), ...Object.values(refused).map(([code]) => code)];

beforeAll(() => {
  project.generate(["proto", "--path", "proto/app"], { types: "run" });
  project.generate(["proto", "--path", "proto/app"], { types: "run", out: "js", target: "js+dts" });
});
afterAll(() => project.remove());

describe.each([
  ["TypeScript, with exact optional properties", "gen", { exactOptionalPropertyTypes: true }],
  ["declarations, without them", "js", { skipLibCheck: false, lib: ["es2022", "dom"] }],
])("%s", (_, gen, options) => {
  let errors = {};
  beforeAll(() => {
    errors = project.checkCases(prelude(gen), cases, [`${gen}/app`], {
      verbatimModuleSyntax: true,
      ...options,
    });
  });

  test("the generated files compile", () => {
    expect(errors.elsewhere).toEqual([]);
  });

  test.each(Object.entries(accepted))("%s", (_, code) => {
    expect(errors.of(code)).toEqual([]);
  });

  test.each(Object.entries(refused))("%s does not compile", (_, [code, reason]) => {
    expect(errors.of(code)).toEqual([expect.stringMatching(reason)]);
  });
});

test("two copies of a schema in one project each get their types", () => {
  const cases = ["gen", "js"].map(
    (gen) => `const result: Result<import("./${gen}/app/db_types.js").DbChecked> = dbs.prepareCreate(db);`,
  );
  const errors = project.checkCases(prelude("gen"), cases);
  expect([...errors.elsewhere, ...cases.flatMap(errors.of)]).toEqual([]);
});

test("a property that holds no value is marked, so that an editor strikes it out", () => {
  const text = readFileSync(join(project.folder, "gen/app/db_types.ts"), "utf8");
  expect(text).toMatch(/@deprecated The field is INPUT_ONLY\. \*\/\s+password: never;/);
});

test("the JavaScript module loads, and is empty", async () => {
  expect(Object.keys(await import(join(project.folder, "js/app/db_types.js")))).toEqual([]);
});
