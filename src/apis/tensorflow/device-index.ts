import { assertList, type DeviceName, matches, parseDeviceName } from "./device-name.js";

/** A task, fully named. */
type TaskName = Required<Pick<DeviceName, "job" | "replica" | "task">>;

interface Device {
  readonly position: number;
  readonly name: string;
  readonly parts: DeviceName;
}

/** Devices by the value of one part. Those whose name leaves it open are under `undefined`. */
type Groups = Map<string | number | undefined, Device[]>;

/** A list of devices, parsed once and grouped by job and by task, so that a filter is not tested against them all. */
export class DeviceIndex {
  readonly names: readonly string[];
  readonly #devices: readonly Device[];
  readonly #groups: Record<"job" | "task", Groups> = { job: new Map(), task: new Map() };
  readonly #byFilter = new Map<string, readonly Device[]>();

  constructor(names: readonly string[]) {
    assertList("device names", names);
    this.names = [...names];
    this.#devices = this.names.map((name, position) => ({ position, name, parts: parseDeviceName(name) }));
    for (const device of this.#devices) {
      for (const part of ["job", "task"] as const) {
        const group = this.#groups[part].get(device.parts[part]);
        if (group) group.push(device);
        else this.#groups[part].set(device.parts[part], [device]);
      }
    }
  }

  /** The task's own devices and those that some filter matches, in the order of the list. */
  select(own: TaskName, filters: readonly string[]): string[] {
    const selected = this.#candidates(own).filter(
      ({ parts: { job, replica = 0, task } }) =>
        job === own.job && replica === own.replica && task === own.task,
    );
    for (const filter of new Set(filters)) for (const device of this.#matching(filter)) selected.push(device);
    return selected
      .sort((a, b) => a.position - b.position)
      .filter((device, index, sorted) => index === 0 || device !== sorted[index - 1])
      .map(({ name }) => name);
  }

  #matching(text: string): readonly Device[] {
    let found = this.#byFilter.get(text);
    if (found === undefined) {
      const filter = parseDeviceName(text);
      found = this.#candidates(filter).filter(({ parts }) => matches(filter, parts));
      this.#byFilter.set(text, found);
    }
    return found;
  }

  /** The devices that agree with `name` on its job or on its task, whichever are fewer. */
  #candidates(name: DeviceName): readonly Device[] {
    const [byJob, byTask] = [this.#agreeing("job", name), this.#agreeing("task", name)];
    const [equal, open] = count(byJob) < count(byTask) ? byJob : byTask;
    return open.length === 0 ? equal : equal.concat(open);
  }

  #agreeing(part: "job" | "task", name: DeviceName): Agreeing {
    const groups = this.#groups[part];
    if (name[part] === undefined) return [this.#devices, []];
    return [groups.get(name[part]) ?? [], groups.get(undefined) ?? []];
  }
}

/** The devices that have a name's value for some part, and those that leave that part open. */
type Agreeing = readonly [equal: readonly Device[], open: readonly Device[]];

function count([equal, open]: Agreeing): number {
  return equal.length + open.length;
}
