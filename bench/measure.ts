/** How long a measurement takes. */
export interface Effort {
  readonly warmUpMs: number;
  readonly rounds: number;
  readonly roundMs: number;
}

const THOROUGH: Effort = { warmUpMs: 200, rounds: 15, roundMs: 40 };

/** Kept so that the engine cannot drop a call whose result goes unused. */
export let sink: unknown;

/** Microseconds per call: the median of several rounds, after a warm-up that also sizes them. */
export function measure(
  call: (iteration: number) => unknown,
  { warmUpMs, rounds, roundMs } = THOROUGH,
): number {
  const round = (calls: number): number => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) sink = call(i);
    return performance.now() - start;
  };
  let calls = 1;
  for (let spent = 0; spent < warmUpMs; ) {
    const elapsed = round(calls);
    spent += elapsed;
    if (elapsed < roundMs / 2) calls *= 2;
  }
  return (median(Array.from({ length: rounds }, () => round(calls))) * 1000) / calls;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function geometricMean(values: readonly number[]): number {
  return values.reduce((product, value) => product * value, 1) ** (1 / values.length);
}

/** Prints a Markdown table, with numbers to three significant digits. */
export function printTable(title: string, rows: readonly Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const cell = (value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(3)) : value;
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((c) => cell(row[c])))];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
