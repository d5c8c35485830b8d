import { FieldwiseError, quote } from "../../core/index.js";

/** The parts of a device name or filter. An absent part is open: it matches anything. */
export interface DeviceName {
  job?: string;
  replica?: number;
  task?: number;
  /** Such as `"GPU"`. Case counts. */
  type?: string;
  id?: number;
}

const MAX_INDEX = 2 ** 31 - 1;
const WORD = /^[A-Za-z]\w*$/;
const LEGACY_TYPES = ["cpu", "CPU", "gpu", "GPU"];

/** Why `text` cannot be a job name or a device type, if it cannot. */
export function wordProblem(what: string, text: string): string | undefined {
  if (WORD.test(text)) return undefined;
  return `${what} ${quote(text)} must be a letter followed by letters, digits or underscores`;
}

/** Why `text` cannot be a replica, a task or a device id, if it cannot. */
export function indexProblem(what: string, text: string): string | undefined {
  if (/^\d+$/.test(text) && Number(text) <= MAX_INDEX) return undefined;
  return `${what} ${quote(text)} must be a whole number from 0 to ${MAX_INDEX}`;
}

/** Throws unless `names` is an array. In plain JavaScript, one string would be read as a list of letters. */
export function assertList(what: string, names: readonly string[]): void {
  if (!Array.isArray(names)) throw new FieldwiseError("INVALID_ARGUMENT", `expected a list of ${what}`);
}

/**
 * Reads a full or partial name, such as `/job:worker/task:1/device:GPU:0` or `/gpu:*`. Parts come in any
 * order, and a repeat overrides. Throws MALFORMED_TEXT where TensorFlow refuses, and for a number past int32.
 *
 * @example
 * parseDeviceName("/job:ps/gpu:0"); // { job: "ps", type: "GPU", id: 0 }
 */
export function parseDeviceName(name: string): DeviceName {
  if (typeof name !== "string")
    throw new FieldwiseError("INVALID_ARGUMENT", "a device name must be a string");
  const parts: DeviceName = {};
  if (name === "" || name === "/") return parts;

  const refuse = (problem: string): never => {
    throw new FieldwiseError("MALFORMED_TEXT", `${quote(name)} is not a device name: ${problem}`);
  };
  const setWord = (part: "job" | "type", text: string): void => {
    if (text === "*") return void delete parts[part];
    const problem = wordProblem(part, text);
    parts[part] = problem ? refuse(problem) : text;
  };
  const setIndex = (part: "replica" | "task" | "id", text: string): void => {
    if (text === "*") return void delete parts[part];
    const problem = indexProblem(part, text);
    parts[part] = problem ? refuse(problem) : Number(text);
  };

  if (!name.startsWith("/")) refuse('it must start with "/"');
  for (const segment of name.slice(1).split("/")) {
    const [label = "", value = "", ...rest] = segment.split(":");
    if (label === "device" && rest.length <= 1) {
      setWord("type", value);
      setIndex("id", rest[0] ?? "*");
    } else if (label === "job" && rest.length === 0) {
      setWord(label, value);
    } else if ((label === "replica" || label === "task") && rest.length === 0) {
      setIndex(label, value);
    } else if (LEGACY_TYPES.includes(label) && rest.length === 0) {
      setWord("type", label.toUpperCase());
      setIndex("id", value);
    } else {
      refuse(`expected /job:NAME, /replica:N, /task:N or /device:TYPE:N, found ${quote(`/${segment}`)}`);
    }
  }
  return parts;
}

/**
 * The canonical text of `parts`, which {@link parseDeviceName} reads back. It is `""` for no parts.
 * Throws INVALID_ARGUMENT for a part that no name can hold.
 *
 * @example
 * formatDeviceName({ job: "ps", task: 0, type: "GPU" }); // "/job:ps/task:0/device:GPU:*"
 */
export function formatDeviceName({ job, replica, task, type, id }: DeviceName): string {
  const checked = (check: typeof wordProblem, what: string, value: string | number | undefined): string => {
    if (value === undefined) return "*";
    const problem = check(what, String(value));
    if (problem) throw new FieldwiseError("INVALID_ARGUMENT", problem);
    return String(value);
  };
  let name = "";
  if (job !== undefined) name += `/job:${checked(wordProblem, "job", job)}`;
  if (replica !== undefined) name += `/replica:${checked(indexProblem, "replica", replica)}`;
  if (task !== undefined) name += `/task:${checked(indexProblem, "task", task)}`;
  if (type !== undefined || id !== undefined) {
    name += `/device:${checked(wordProblem, "type", type)}:${checked(indexProblem, "id", id)}`;
  }
  return name;
}

/** Whether every part that both names specify is equal. */
export function matches(a: DeviceName, b: DeviceName): boolean {
  return (
    agree(a.job, b.job) &&
    agree(a.replica, b.replica) &&
    agree(a.task, b.task) &&
    agree(a.type, b.type) &&
    agree(a.id, b.id)
  );
}

function agree<T>(a: T | undefined, b: T | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}
