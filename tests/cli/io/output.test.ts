import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { bin, workspace } from "../support.js";

const labels = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`key${i}`, "value"]));
const { run, path, read, folder } = workspace({
  "small.json": '{"description": "new"}',
  "large.json": JSON.stringify({ labels }),
  // Sends Ctrl-C at the moment when the temporary file exists.
  "interrupt.cjs": `const fs = require("node:fs"), { renameSync } = fs;
    fs.renameSync = (...paths) => { process.kill(process.pid, "SIGINT"); renameSync(...paths); };`,
});
const convert = (output) => run(`convert small.json -t Cluster -o ${output}`);
const shell = (script) =>
  spawnSync("sh", ["-c", `fieldwise() { "${process.execPath}" "${bin}" "$@"; }; ${script}`], {
    cwd: folder,
    encoding: "utf8",
  });
const drafts = () => readdirSync(folder).filter((name) => name.endsWith(".tmp"));

describe("standard output", () => {
  test.each(["--to yaml", "--to json --json"])("a short write fails the run: %s", (args) => {
    const { status, stderr } = shell(
      `ulimit -f 1; fieldwise convert large.json -t Cluster ${args} > cut.txt`,
    );
    expect([status, stderr]).toEqual([2, "<stdout>: error: file too large\n"]);
  });

  test.each(["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"])("-o %s log appends", (redirect) => {
    writeFileSync(path("log"), "earlier\n");
    expect(shell(`fieldwise convert small.json -t Cluster --to yaml -o ${redirect} log`).status).toBe(0);
    expect(read("log")).toBe("earlier\ndescription: new\n");
  });
});

describe("-o", () => {
  test("a failed write leaves the file whole", () => {
    writeFileSync(path("kept.json"), "old");
    expect(shell("ulimit -f 1; fieldwise convert large.json -t Cluster -o kept.json").status).toBe(2);
    expect([read("kept.json"), drafts()]).toEqual(["old", []]);
  });

  test("Ctrl-C ends the run, and leaves no temporary file", () => {
    const args = ["-r", "./interrupt.cjs", bin, ..."convert small.json -t Cluster -o late.yaml".split(" ")];
    expect(spawnSync(process.execPath, args, { cwd: folder }).signal).toBe("SIGINT");
    expect([read("late.yaml"), drafts()]).toEqual(["description: new\n", []]);
  });

  test("takes the format from the name, follows a link and keeps the mode", () => {
    writeFileSync(path("real.yaml"), "old");
    chmodSync(path("real.yaml"), 0o600);
    symlinkSync("real.yaml", path("link.yaml"));
    expect(convert("link.yaml")).toMatchObject({ status: 0, stdout: "" });
    expect(read("real.yaml")).toBe("description: new\n");
    expect(lstatSync(path("link.yaml")).isSymbolicLink()).toBe(true);
    expect(statSync(path("real.yaml")).mode & 0o777).toBe(0o600);
  });

  test("makes the file that a dangling link names, and keeps the link", () => {
    symlinkSync("future.yaml", path("dangling.yaml"));
    expect(convert("dangling.yaml").status).toBe(0);
    expect(read("future.yaml")).toBe("description: new\n");
    expect(lstatSync(path("dangling.yaml")).isSymbolicLink()).toBe(true);
  });
});

describe("a file's comments", () => {
  const TYPE_LINE = "type: google.cloud.hypercomputecluster.v1beta.Cluster\n";

  test.each([
    ["a.yaml", `# Licence\n\n---\n${TYPE_LINE}`, "description: '#old'\n", "description: new\n"],
    ["a.txtpb", "# proto-message: Cluster\n", 'description: "#old"\n', 'description: "new"\n'],
  ])("are kept at the top of %s", (name, header, before, after) => {
    writeFileSync(path(name), header + before);
    expect(convert(name).status).toBe(0);
    expect(read(name)).toBe(header + after);
  });

  test("a type line stays above a message that has become empty", () => {
    writeFileSync(path("empty.yaml"), `${TYPE_LINE}description: old\n`);
    run("convert - --from json -t Cluster -o empty.yaml", { input: "{}" });
    expect(run("convert empty.yaml --to json").stdout).toBe("{}\n");
  });

  test.each([
    ["b.yaml", "description: old # why\n", ""],
    ["b.txtpb", 'name: "a"\n# why\ndescription: "old"\n', ""],
    ["c.yaml", "# why\ndescription: old\n", " --to json"],
  ])("keep an update from replacing %s", (name, text, flags) => {
    writeFileSync(path(name), text);
    const { status, stderr } = run(`update ${name} small.json -t Cluster -m description -o ${name}${flags}`);
    expect([status, stderr, read(name)]).toEqual([
      2,
      expect.stringContaining(`${name}: error: has comments`),
      text,
    ]);
  });
});
