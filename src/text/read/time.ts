// The stock parsers read "5seconds" as 5s and February 30 as March 2.
import { expected, fail, isScalar, type Node, show } from "../syntax/node.js";

/** The fields of a Duration or a Timestamp. */
export interface Time {
  readonly seconds: bigint;
  readonly nanos: number;
}

const SECOND = 1_000_000_000n;
const UNITS: Readonly<Record<string, bigint>> = {
  d: 86_400n * SECOND,
  h: 3600n * SECOND,
  m: 60n * SECOND,
  s: SECOND,
  ms: 1_000_000n,
  us: 1000n,
  ns: 1n,
};
const DURATION_PART = /(\d{1,24})(?:\.(\d{1,24}))? ?(ms|us|ns|d|h|m|s) ?/g;
const DURATION = new RegExp(`^-?(?:${DURATION_PART.source}){1,7}$`);
const MAX_DURATION_SECONDS = 315_576_000_000n;

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))? ?(Z|[-+]\d\d:?\d\d)$/i;
const MIN_TIMESTAMP = Date.parse("0001-01-01T00:00:00Z");
const MAX_TIMESTAMP = Date.parse("9999-12-31T23:59:59Z");

/** Reads `90s`, as in JSON, and also `2h` and `1h30m`. */
export function readDuration(node: Node): Time {
  if (!isScalar(node) || !DURATION.test(node.text))
    expected("a duration with a unit, such as 90s or 1h30m", node);
  let total = 0n;
  for (const [, whole = "", fraction = "", unit = ""] of node.text.matchAll(DURATION_PART)) {
    const scaled = BigInt(whole + fraction) * (UNITS[unit] ?? 0n);
    const scale = 10n ** BigInt(fraction.length);
    if (scaled % scale !== 0n) fail(node, `${show(node)} is finer than a nanosecond`);
    total += scaled / scale;
  }
  if (total / SECOND > MAX_DURATION_SECONDS) fail(node, `${show(node)} is longer than 10,000 years`);
  if (node.text.startsWith("-")) total = -total;
  return { seconds: total / SECOND, nanos: Number(total % SECOND) };
}

/** Reads RFC 3339. A time with no zone is refused, since it means different things in different places. */
export function readTimestamp(node: Node): Time {
  const [, date, time, fraction = "", zone] = (isScalar(node) && TIMESTAMP.exec(node.text)) || [];
  if (zone === undefined) expected("a date, time and zone, such as 2026-01-31T09:30:00Z", node);
  const local = `${date}T${time}`;
  const millis = Date.parse(local + zone.toUpperCase().replace(/(\d\d)(\d\d)/, "$1:$2"));
  const exists =
    millis >= MIN_TIMESTAMP &&
    millis <= MAX_TIMESTAMP &&
    new Date(`${local}Z`).toISOString().startsWith(local);
  if (!exists) fail(node, `${show(node)} is not a time that exists in the years 1 to 9999`);
  return { seconds: BigInt(millis / 1000), nanos: Number(fraction.padEnd(9, "0")) };
}
