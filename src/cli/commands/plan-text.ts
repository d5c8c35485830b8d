import { type JsonValue, ScalarType } from "@bufbuild/protobuf";
import { printable } from "../../core/index.js";
import type { Change, Plan } from "../../resource/index.js";
import { printJson, printYaml } from "../../text/index.js";
import { counted, findingLine, type Paint } from "../report.js";
import { changeAsJson } from "./plan-json.js";

const SIGNS = { add: "+", change: "~", remove: "-" } as const;
const COLORS = { add: "green", change: "yellow", remove: "red" } as const;

/** A plan for people to read. `typeName` stands for the whole resource. */
export function planLines(plan: Plan, typeName: string, paint: Paint): string[] {
  const { changes, violations, replace, unverifiable, paths } = plan;
  const count = (kind: Change["kind"]): string =>
    `${changes.filter((change) => change.kind === kind).length} to ${kind}`;
  const summary = `${paint("bold", "Plan:")} ${count("add")}, ${count("change")}, ${count("remove")}.`;
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [paint("bold", title), ...lines.map((line) => `  ${line}`)];
  const sections = [
    changes.flatMap((change) => changeLines(change, paint)),
    section("Input-only, so they cannot be compared:", unverifiable.map(printable)),
    section(
      `The update would be refused, for ${counted(violations.length, "violation")}:`,
      violations.map((violation) => findingLine(violation, paint)),
    ),
    section(
      "To make the immutable changes, delete and create again:",
      replace.map(
        (path) => `${paint("red", "-")}/${paint("green", "+")} ${printable(path) || `the whole ${typeName}`}`,
      ),
    ),
    paths.length === 0
      ? ["No changes. There is nothing to send."]
      : [summary, `${paint("bold", "Mask:")} ${printable(paths.join(","))}`],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

function changeLines(change: Change, paint: Paint): string[] {
  const sign = (kind: Change["kind"]): string => paint(COLORS[kind], SIGNS[kind]);
  const head = `  ${sign(change.kind)} ${printable(change.path)}`;
  const note = change.immutable ? `  ${paint("red", "# immutable")}` : "";
  if (change.redacted) return [`${head} = ${paint("dim", "(sensitive)")}${note}`];
  const { before, after } = changeAsJson(change);
  const values = [before, after].filter((value) => value !== undefined);
  if (!values.some(isTall))
    return [`${head} = ${values.map((value) => inline(change, value)).join(" -> ")}${note}`];
  const block = (kind: Change["kind"], value: JsonValue | undefined): string[] =>
    value === undefined
      ? []
      : printYaml(value)
          .trimEnd()
          .split("\n")
          .map((line) => `      ${sign(kind)} ${line}`);
  return [head + note, ...block("remove", before), ...block("add", after)];
}

function isTall(value: JsonValue): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

/** Only text gets quotes. JSON also has them on enums, times and 64-bit numbers. */
function inline({ field }: Change, value: JsonValue): string {
  const isText = field.scalar === ScalarType.STRING || field.scalar === ScalarType.BYTES;
  const isBare = !isText && (!field.message || /\.(?:Duration|Timestamp)$/.test(field.message.typeName));
  return isBare && typeof value === "string" ? printable(value) : printJson(value).trimEnd();
}
