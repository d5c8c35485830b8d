// Runs the command line inside the test's own process, which is many times quicker than starting one.
import { jest } from "@jest/globals";
import * as files from "../../src/cli/files.js";

let input = Buffer.alloc(0);
let printed = [];
const print = (content) => printed.push(Buffer.from(content));

jest.unstable_mockModule("../../src/cli/files.js", () => ({
  ...files,
  print,
  writeTo: (_descriptor, content) => print(content),
  readBytes: async (path) => (path === "-" ? input : files.readBytes(path)),
}));
// Colour would depend on the terminal that runs the tests.
process.env.NO_COLOR = "1";
const { run } = await import("../../src/cli/run.js");

/** Like a workspace's `run`, with the standard streams replaced. */
export async function runIn(folder, args, stdin = "") {
  const cwd = process.cwd();
  const write = jest.spyOn(process.stderr, "write").mockReturnValue(true);
  [input, printed] = [Buffer.from(stdin), []];
  process.chdir(folder);
  try {
    const status = await run(typeof args === "string" ? args.split(" ").filter(Boolean) : args);
    const bytes = Buffer.concat(printed);
    return {
      status,
      bytes,
      stdout: bytes.toString(),
      stderr: write.mock.calls.map(([text]) => text).join(""),
    };
  } finally {
    process.chdir(cwd);
    write.mockRestore();
  }
}
