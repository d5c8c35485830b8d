import { spawnSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { bin, workspace } from "./support.js";

const labels = Object.fromEntries(Array.from({ length: 20_000 }, (_, i) => [`key${i}`, "value"]));
const { run, folder } = workspace({ "a.json": JSON.stringify({ labels }) });

test.each(["--help", "plan --help"])("%s has examples", (args) => {
  expect(run(args)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Examples:\n  fieldwise plan "),
  });
});

test.each([
  ["plna", "Did you mean plan?"],
  ["check a.json", "--type"],
  ["convert a.json -t Cluster", "pass --to"],
  ["convert a.json -t Cluster --to \x1b[2J", "'\\u001b[2J' is invalid"],
  ["check - -t Cluster", "pass --from"],
  ["plan - - --from json -t Cluster", "only once"],
  ["check . --from json -t Cluster", "directory"],
  ["convert a.json -t Cluster -o no/such.json", "no/such.json: error: no such file"],
  ["describe Cluster --list-key a", "--list-key takes"],
])("%j is bad usage, told in one line", (args, message) => {
  const { status, stdout, stderr } = run(args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr.split("\n")).toEqual([expect.stringContaining(message), ""]);
});

test("no command is bad usage, and shows the commands", () => {
  expect(run([])).toMatchObject({ status: 2, stderr: expect.stringContaining("Commands:") });
});

test("a reader that stops early causes no error", () => {
  const script = '"$0" "$1" convert a.json -t Cluster --to yaml | head -n 1';
  const { stdout, stderr } = spawnSync("sh", ["-c", script, process.execPath, bin], {
    cwd: folder,
    encoding: "utf8",
  });
  expect([stdout, stderr]).toEqual(["labels:\n", ""]);
});
