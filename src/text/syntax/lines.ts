/** A place in a text, counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Turns offsets into positions. The first call indexes the text, so that many calls stay cheap. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  let isIndexed = false;
  return (offset) => {
    if (!isIndexed) for (const { index } of text.matchAll(/\n/g)) starts.push(index + 1);
    isIndexed = true;
    const line = firstWhere(starts.length, (index) => (starts[index] ?? 0) > offset);
    return { line, column: offset - (starts[line - 1] ?? 0) + 1 };
  };
}

/** The least number below `end` that passes a test which all greater ones pass too, or else `end`. */
function firstWhere(end: number, test: (index: number) => boolean): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
