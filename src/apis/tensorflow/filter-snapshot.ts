import type { ClusterDeviceFilters } from "../../../gen/tensorflow/core/protobuf/device_filters_pb.js";
import { FieldwiseError } from "../../error.js";
import { validateDeviceFilters } from "./validate.js";

interface JobCopy {
  readonly name: string;
  readonly entries: readonly { readonly task: number; readonly filters: readonly string[] }[];
}

/** A checked copy of a set of filters, which later changes to the message do not reach. */
export class FilterSnapshot {
  readonly #jobs: readonly JobCopy[];
  readonly #byTask = new Map<string, readonly string[]>();

  /** Throws INVALID_VALUE for the first thing that TensorFlow would refuse. */
  constructor(message: ClusterDeviceFilters) {
    const error = validateDeviceFilters(message).find(({ severity }) => severity === "error");
    if (error) throw new FieldwiseError("INVALID_VALUE", error.message, { path: error.path });

    this.#jobs = message.jobs.map(({ name, tasks }) => ({
      name,
      entries: Object.entries(tasks).map(([task, entry]) => ({
        task: Number(task),
        filters: [...entry.deviceFilters],
      })),
    }));
    // Backwards, so that the first entry for a task is the one that stays.
    for (const { name, entries } of this.#jobs.toReversed()) {
      for (const { task, filters } of entries) this.#byTask.set(`${name}/${task}`, filters);
    }
  }

  /** The filters of a task in replica 0. */
  filtersOf(job: string, task: number): readonly string[] {
    return this.#byTask.get(`${job}/${task}`) ?? [];
  }

  /** Whether `message` still holds what was copied. This compares strings and parses none. */
  isCurrent({ jobs }: ClusterDeviceFilters): boolean {
    return (
      jobs.length === this.#jobs.length &&
      this.#jobs.every(({ name, entries }, index) => {
        const job = jobs[index];
        return (
          job?.name === name &&
          Object.values(job.tasks).length === entries.length &&
          entries.every(({ task, filters }) => sameStrings(filters, job.tasks[task]?.deviceFilters))
        );
      })
    );
  }
}

/** Whether two lists hold the same strings in the same order. */
export function sameStrings(a: readonly string[], b: readonly string[] | undefined): boolean {
  if (a.length !== b?.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
