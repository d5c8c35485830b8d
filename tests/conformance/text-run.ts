// Runs the conformance suite's JSON and text cases through the command line's readers and writers.
import { fileURLToPath } from "node:url";
import { runSuite } from "./runner.js";

const list = (name) => fileURLToPath(new URL(name, import.meta.url));
const flags = ["--failure_list", list("text-json.txt"), "--text_format_failure_list", list("text-txtpb.txt")];
process.exit(runSuite("text-testee.ts", [], flags));
