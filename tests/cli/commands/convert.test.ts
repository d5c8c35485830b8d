import { truncateSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { compileProtos } from "../../../src/cli/schema/compile.js";
import { runIn } from "../in-process.js";
import { KITCHEN, workspace } from "../support.js";

const EVERYTHING = `{
  "displayName": "a\\u001b[31m\\u009b\\u202e", "big": "9007199254740993", "real": -0, "ratio": 0.1, "blob": "AP8=",
  "color": 77, "labels": { "__proto__": "no", "1.10": "007", "": "null", "<<": "2026-01-02" },
  "slots": { "-1": { "size": "1" } }, "weights": ["NaN", "-Infinity", -0, 1e-7], "spot": {},
  "wait": "-0.500s", "at": "0001-01-01T00:00:00.000000001Z", "meta": { "__proto__": [-0, null, "1", {}, 1e+21] },
  "any": { "child": { "real": "NaN" }, "@type": "example.com/test.Sink" }, "boxed": "0", "value": null,
  "[test.extra]": ["1", "2"], "[test.spare]": { "serial": "x" }
}`;
const { folder, path } = workspace({ "test.proto": KITCHEN, "all.json": EVERYTHING });
beforeAll(() => writeFileSync(path("set.binpb"), compileProtos(path("test.proto"))));
const run = (args, { input } = {}) => runIn(folder, args, input);
const convert = (args, input) => run(`convert ${args} -t Sink -s set.binpb`, { input });
const fromHex = (hex, args) => convert(`- --from binpb ${args}`, Buffer.from(hex.replaceAll(" ", ""), "hex"));

test.each(["json", "yaml", "txtpb", "binpb"])("nothing is lost on the way through %s", async (format) => {
  const there = await convert(`all.json --to ${format}`);
  const back = await convert(`- --from ${format} --to json`, there.bytes);
  expect(back.stderr).toBe("");
  const entries = (text) =>
    JSON.parse(text, (_, v) => (v?.constructor === Object ? Object.entries(v).sort() : v));
  expect(entries(back.stdout)).toEqual(entries(EVERYTHING));
  if (format !== "binpb") expect(there.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

describe("unknown fields", () => {
  const UNKNOWN = "f80301";
  const TYPE_URL = Buffer.from("a/test.Part").toString("hex");

  test.each([
    ["json", `6a03 ${UNKNOWN}`, "parts[0]"],
    ["yaml", `6207 0801 1203 ${UNKNOWN}`, "slots[1]"],
    ["txtpb", `aa0112 0a0b ${TYPE_URL} 1203 ${UNKNOWN}`, "any"],
    ["json", `aa0603 ${UNKNOWN}`, "[test.spare]"],
  ])("%s refuses %s, which has one at %s", async (format, hex, place) => {
    const { status, stdout, stderr } = await fromHex(hex, `--to ${format}`);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(`${place}: ${format} cannot hold unknown field 63 of Part`);
  });

  test.each([
    [`a20103 ${UNKNOWN}`, "meta: unknown field 63"],
    [`a2010c 0a0a 0a0161 1205 2001 ${UNKNOWN}`, 'meta["a"]: unknown field 63'],
    ["a20107 0a05 0a0161 1200", 'meta["a"]: the lack of a kind'],
    [`ba0105 0801 ${UNKNOWN}`, "boxed: unknown field 63"],
    [
      `aa0115 0a0b ${Buffer.from("a/test.Sink").toString("hex")} 1206 ba0103 ${UNKNOWN}`,
      "any.boxed: unknown",
    ],
  ])(
    "in a Struct or a wrapper are refused, dropped on request or kept by binpb: %s",
    async (hex, message) => {
      expect(await fromHex(hex, "--to json")).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(message),
      });
      expect((await fromHex(hex, "--to json --drop-unknown")).status).toBe(0);
      expect((await fromHex(hex, "--to binpb")).bytes.toString("hex")).toBe(hex.replaceAll(" ", ""));
    },
  );

  test("in a wrapper stop an update too", async () => {
    const input = Buffer.from(`ba0103${UNKNOWN}`, "hex");
    const { status, stderr } = await run("update - all.json --from binpb -m small -t Sink -s set.binpb", {
      input,
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining("boxed: unknown field 63")]);
  });

  test("in a Struct are listed for a live file, and refuse a plan that would overwrite them", async () => {
    const input = Buffer.from(`7a06a20103${UNKNOWN}`, "hex");
    const plan = (desired) => {
      writeFileSync(path("want.yaml"), desired);
      return run("plan - want.yaml --from binpb -t Sink -s set.binpb", { input });
    };
    expect(await plan("small: 1")).toMatchObject({
      status: 0,
      stderr: "<stdin>: warning: child.meta: unknown field 63 is ignored\n",
    });
    expect(await plan("child: {meta: {a: 1}}")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("NEWER_SCHEMA: child.meta: unknown field 63 would be lost"),
    });
  });

  test.each(["update all.json - -m boxed", "plan all.json -", "check -"])(
    "in a wrapper of a request are listed, and do not stop %s",
    async (command) => {
      const input = Buffer.from(`ba0103${UNKNOWN}`, "hex");
      expect(await run(`${command} --from binpb -t Sink -s set.binpb`, { input })).toMatchObject({
        status: 0,
        stderr: "<stdin>: warning: boxed: unknown field 63 is ignored\n",
      });
    },
  );

  test("are dropped on request, and kept by binpb", async () => {
    expect((await fromHex(`1005 ${UNKNOWN}`, "--to yaml --drop-unknown")).stdout).toBe("small: 5\n");
    expect((await fromHex(`1005 ${UNKNOWN}`, "--to binpb")).bytes.toString("hex")).toBe(`1005${UNKNOWN}`);
  });
});

test.each([
  ["aa0105 0a03 612f62", 'any: json cannot hold an Any of unknown type "a/b"'],
  ["b20105 0a03 612c62", 'mask: json cannot hold the mask path "a,b"'],
  ["b00607", "extension test.choice that is not of its type"],
  ["a50600000000", "extension test.extra that is not of its type"],
  ["9a0107 08 ffffffffff7f", "at: cannot encode message google.protobuf.Timestamp"],
])("JSON refuses what else it cannot hold: %s", async (hex, message) => {
  expect(await fromHex(hex, "--to json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test("JSON refuses a field whose JSON name another has", async () => {
  writeFileSync(path("twins.proto"), "message M { optional int32 a_b = 1; optional int32 aB = 2; }");
  const twins = (to) =>
    run(`convert - --from txtpb --to ${to} -t M -s twins.proto`, { input: "a_b: 1 aB: 2" });
  expect((await twins("json")).stderr).toContain("json cannot hold a_b, whose JSON name is also that of aB");
  expect((await twins("txtpb")).stdout).toBe("a_b: 1\naB: 2\n");
});

test("a plan shows a float from binary as it was typed", async () => {
  writeFileSync(path("none.json"), "{}");
  const input = (await convert("- --from yaml --to binpb", "ratio: 0.1\nweights: [0.3]")).bytes;
  const { stdout } = await run("plan none.json - --from binpb -t Sink -s set.binpb", { input });
  expect(stdout.match(/0\.\d+/g)).toEqual(["0.1", "0.3"]);
});

test("txtpb refuses a type URL that it could not read back", async () => {
  const { stderr } = await convert("- --from yaml --to txtpb", "any: {'@type': 'https://a/test.Part'}");
  expect(stderr).toContain("<stdin>:1:1: error: any: txtpb cannot hold the type URL");
});

test("a string that need not be UTF-8 is refused rather than mended", async () => {
  expect(await fromHex("e20101ff", "--to binpb")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("UTF-8"),
  });
  expect((await convert("- --from txtpb --to json", 'legacy: "\\377"')).stderr).toContain("UTF-8");
});

test("binary input gets the generated codec's verdict", async () => {
  const { status, stdout } = await fromHex("7a03 0a01ff", "--to json --json");
  expect(status).toBe(2);
  expect(JSON.parse(stdout).error).toMatchObject({ code: "MALFORMED_BYTES", path: "child.display_name" });
});

test.each([
  ['display_name: "x"\n', "txtpb"],
  ["# note\nsmall: 1\n", "txtpb"],
  ['{"small": 1}', "json"],
  // This is valid binary too: four varints of field 15.
  ["x:x:x:x:", "txtpb"],
])("text in a binary file is named: %j", async (text, format) => {
  expect((await convert("- --from binpb --to json", text)).stderr).toContain(
    `is text, not binary; pass --from ${format}`,
  );
});

test("binary that happens to look like text is read", async () => {
  const name = "a: thirty-two characters of text";
  expect(JSON.parse((await convert("- --from binpb --to json", `\n ${name}`)).stdout)).toEqual({
    displayName: name,
  });
});

test("--drop-unknown drops what a text file has beyond the schema, and says what", async () => {
  const { status, stdout, stderr } = await convert(
    "- --from yaml --to yaml --drop-unknown",
    "small: 1\nshiny: 2\ncolor: TEAL",
  );
  expect([status, stdout]).toEqual([0, "small: 1\n"]);
  expect(stderr).toMatch(/<stdin>:2:1: .*shiny.*\n<stdin>:3:8: .*TEAL/);
});

test("an error in txtpb has its place and a suggestion", async () => {
  expect((await convert("- --from txtpb --to json", "small: 1\nchild {\n  smal: 2\n}\n")).stderr).toBe(
    '<stdin>:3:3: error: child: unknown key "smal" in Sink; did you mean small?\n',
  );
});

describe("files as editors save them", () => {
  test.each([
    ["yaml", "\ufeffdisplayName: |\r\n  a\r\n  b\r\n"],
    ["yaml", "displayName: |\r  a\r  b\r"],
    ["json", '\ufeff{\r\n\t"displayName": "a\\nb\\n"\r\n}'],
    ["txtpb", '\ufeff# note\r\ndisplay_name: "a\\nb\\n"\r\n'],
  ])("%s %j", async (format, text) => {
    expect(JSON.parse((await convert(`- --from ${format} --to json`, text)).stdout)).toEqual({
      displayName: "a\nb\n",
    });
  });

  test.each(["utf16le", "latin1"])("%s is refused by name", async (encoding) => {
    const { stderr } = await convert("- --from yaml --to json", Buffer.from("displayName: café", encoding));
    expect(stderr).toContain("save it as UTF-8");
  });

  test("an error gives file, line, column and path, and no control character", async () => {
    expect(
      (await convert("- --from yaml --to json", '\ufeffsmall: 1\r\nslots:\r\n  7: {size: "\\e[2J"}')).stderr,
    ).toBe('<stdin>:3:13: error: slots[7].size: "\\u001b[2J" is not an integer\n');
  });

  test("an error does not show a secret", async () => {
    expect((await convert("- --from yaml --to json", "pin: 12x34")).stderr).toBe(
      "<stdin>:1:6: error: pin: (sensitive) is not an integer\n",
    );
  });

  test.each([
    ["yaml", "password: *hunter2"],
    ["yaml", "password: !hunter2"],
    ["yaml", "password: !a!hunter2"],
    ["yaml", "password: |hunter2"],
    ["yaml", "password: 'a'hunter2'"],
    ["json", '{"password": hunter2}'],
    ["txtpb", "password hunter2"],
  ])("nor does one in the syntax of %s: %s", async (format, text) => {
    const { status, stderr } = await convert(`- --from ${format} --to json`, text);
    expect([status, stderr]).toEqual([2, expect.not.stringContaining("unter2")]);
  });

  test("a file past the size limit is refused", async () => {
    writeFileSync(path("big.json"), "");
    truncateSync(path("big.json"), 2 ** 25 + 1);
    expect((await convert("big.json --to yaml")).stderr).toBe(
      "big.json: error: the file is past the limit of 32 MiB\n",
    );
  });
});

describe("OCI types", () => {
  const fleet = (args, input) => run(`convert - -t Fleet ${args}`, { input });
  const SHAPE = "type: SERVICE_MANAGED_FLEET\nshape:\n";

  test("read the oci CLI's output, and keep new properties across the wire", async () => {
    const data = { type: "SERVICE_MANAGED_FLEET", details: null, shape: { "memory-in-gbs": 0 }, zone: [1] };
    const { bytes } = await fleet("--from json --to binpb", JSON.stringify({ data }));
    expect(JSON.parse((await fleet("--from binpb --to json", bytes)).stdout)).toEqual({
      type: "SERVICE_MANAGED_FLEET",
      shape: { memoryInGBs: 0 },
      zone: [1],
    });
  });

  test.each([
    ["service_managed_fleet", 2],
    ["SERVICE_MANAGED_FLET", 2],
    ["SERVICE_MANAGED_TPU_FLEET", 0],
  ])("tell a mistyped type from a new one: %s", async (type, status) => {
    expect((await fleet("--from yaml --to json", `type: ${type}`)).status).toBe(status);
  });

  test("keep a new property named data, and do not check it as the model", async () => {
    const json = { type: "SERVICE_MANAGED_FLEET", data: { type: "service_managed_fleet" } };
    expect(JSON.parse((await fleet("--from json --to json", JSON.stringify(json))).stdout)).toEqual(json);
  });

  test("take a near miss for a new property where unknown ones are allowed", async () => {
    expect((await fleet("--from yaml --to yaml --drop-unknown", `${SHAPE}  ocpu: 1`)).stdout).toBe(
      `${SHAPE}  ocpu: 1\n`,
    );
  });

  test("keep YAML's text as typed", async () => {
    expect((await fleet("--from yaml --to json", `${SHAPE}  shapeName: 1.10`)).stdout).toContain(
      '"shapeName": "1.10"',
    );
  });

  test.each([
    ["  ocpus: 1.5", "3:10: error: service_managed_fleet.shape.ocpus: 1.5 is not an integer"],
    ["  ocpus: 1\n  ocpus: 2", '4:3: error: service_managed_fleet.shape.ocpus: duplicate key "ocpus"'],
    ["  memoryInGB: 1", "did you mean memoryInGBs?"],
    ["  ocpus: 1\nmaxConcurentTask: 4", "did you mean maxConcurrentTasks?"],
    ["", "2:1: error: service_managed_fleet.shape: has no value"],
    ["  serial: 9007199254740993", "would round it"],
  ])("refuse %j", async (lines, message) => {
    expect((await fleet("--from yaml --to json", SHAPE + lines)).stderr).toContain(message);
  });
});
