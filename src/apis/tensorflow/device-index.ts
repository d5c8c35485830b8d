import { type DeviceName, matches, parseDeviceName } from "./device-name.js";

/** A task, fully named. */
export type TaskName = Required<Pick<DeviceName, "job" | "replica" | "task">>;

interface Device {
  readonly position: number;
  readonly name: string;
  readonly parts: DeviceName;
}

/** A list of devices, parsed once and grouped by task, so that a query costs about what it returns. */
export class DeviceIndex {
  readonly names: readonly string[];
  readonly #devices: readonly Device[];
  /** Devices whose name leaves the task open are under `undefined`. */
  readonly #byTask = new Map<number | undefined, Device[]>();
  readonly #byFilter = new Map<string, readonly Device[]>();

  constructor(names: readonly string[]) {
    this.names = [...names];
    this.#devices = names.map((name, position) => ({ position, name, parts: parseDeviceName(name) }));
    for (const device of this.#devices) {
      const group = this.#byTask.get(device.parts.task);
      if (group) group.push(device);
      else this.#byTask.set(device.parts.task, [device]);
    }
  }

  /** The task's own devices and those that some filter matches, in the order of the list. */
  select({ job, replica, task }: TaskName, filters: readonly string[]): string[] {
    const selected = this.#ofTask(task).filter(({ parts }) => parts.job === job && parts.replica === replica);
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
      const candidates =
        filter.task === undefined ? this.#devices : this.#ofTask(filter.task).concat(this.#ofTask(undefined));
      found = candidates.filter(({ parts }) => matches(filter, parts));
      this.#byFilter.set(text, found);
    }
    return found;
  }

  #ofTask(task: number | undefined): readonly Device[] {
    return this.#byTask.get(task) ?? [];
  }
}
