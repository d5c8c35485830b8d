// Times several libraries on the same rows, each in a process of its own, and reports the ratios.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Effort, measure, printTable } from "../measure.js";
import { root } from "./paths.js";

/** Each row's figures, by name. */
export type Figures = Record<string, Record<string, number>>;

/** What to compare. */
export interface Comparison {
  /** The folder under bench/ whose `worker.ts MODE LIBRARY ROW...` prints {@link Figures} as JSON. */
  readonly suite: string;
  readonly modes: readonly string[];
  /** `fieldwise` and its peers. */
  readonly libraries: readonly string[];
  /** Those of the libraries that are shown for scale, and are left out of the ratio. */
  readonly references?: readonly string[];
  readonly passes?: number;
  /** The title of each figure that is a time. */
  readonly jobs: Record<string, string>;
  /** Each row's name, and the mean size of its inputs. */
  readonly rows: readonly { readonly row: string; readonly bytes: number }[];
}

const PASSES = 3;
const EFFORT: Effort = { warmUpMs: 300, rounds: 5, roundMs: 16 };

/** Microseconds per item, for a worker. */
export function time<Item>(items: readonly Item[], call: (item: Item) => unknown): number {
  return measure((i) => call(items[i % items.length] as Item), EFFORT);
}

/** Runs a suite's worker once. */
export function work(suite: string, ...args: string[]): Figures {
  const command = [...process.execArgv, join(root, "bench", suite, "worker.ts"), ...args];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
}

/**
 * Prints a table for each job, and writes them all to `.cache/bench/<suite>-node<major>.json`.
 * Returns a function that gives each library's best value of any figure.
 */
export function compare({
  suite,
  modes,
  libraries,
  references = [],
  passes = PASSES,
  jobs,
  rows,
}: Comparison): (row: string, figure: string) => Record<string, number> {
  const runs = Array.from({ length: passes }, () => modes)
    .flat()
    .flatMap((mode) =>
      libraries.map((library) => ({
        library,
        figures: work(suite, mode, library, ...rows.map(({ row }) => row)),
      })),
    );
  function best(row: string, figure: string): Record<string, number> {
    const of = (name: string): number[] =>
      runs.filter(({ library }) => library === name).flatMap(({ figures }) => figures[row]?.[figure] ?? []);
    return Object.fromEntries(
      libraries.filter((name) => of(name).length > 0).map((name) => [name, Math.min(...of(name))]),
    );
  }

  const report = Object.entries(jobs).map(([job, title]) => {
    const results = rows.map(({ row, bytes }) => {
      const microseconds = best(row, job);
      const { fieldwise = Number.NaN, ...others } = microseconds;
      const peers = Object.entries(others).filter(([name]) => !references.includes(name));
      return { row, bytes, microseconds, ratio: Math.min(...peers.map(([, time]) => time)) / fieldwise };
    });
    const geometricMean = results.reduce((product, { ratio }) => product * ratio, 1) ** (1 / results.length);
    printTable(
      `${title}, microseconds per message`,
      results.map(({ row, bytes, microseconds, ratio }) => ({
        row,
        bytes,
        ...microseconds,
        "times the fastest peer": ratio,
      })),
    );
    console.log(`\nGeometric mean: ${geometricMean.toFixed(2)} times each row's fastest peer`);
    return { job, title, geometricMean, rows: results };
  });

  const folder = join(root, ".cache/bench");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, `${suite}-node${Number.parseInt(process.versions.node, 10)}.json`),
    JSON.stringify({ node: process.versions.node, jobs: report }, undefined, 2),
  );
  return best;
}
