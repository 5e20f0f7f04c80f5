/** An index into the old list, and one into the new. */
export type Pair = [before: number, after: number];

/** The longest run of `pairs` whose old indexes rise, by patience sorting. */
function longestRising(pairs: Pair[]): Pair[] {
  interface Run {
    last: Pair;
    rest: Run | undefined;
  }
  const byLength: Run[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, byLength.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((byLength[middle]?.last[0] ?? 0) < pair[0]) low = middle + 1;
      else high = middle;
    }
    byLength[low] = { last: pair, rest: byLength[low - 1] };
  }
  const rising: Pair[] = [];
  for (let run = byLength.at(-1); run; run = run.rest) rising.push(run.last);
  return rising.reverse();
}

/** Pairs equal keys of two lists without crossing, in O(n log n). With no repeated key, no pairing is longer. */
export function align(before: readonly string[], after: readonly string[]): Pair[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const middleOf = (keys: readonly string[]) => [...keys.entries()].slice(head, keys.length - tail);
  const unpaired = Map.groupBy(middleOf(before).reverse(), ([, key]) => key);
  const candidates = middleOf(after).flatMap(([index, key]): Pair[] => {
    const match = unpaired.get(key)?.pop();
    return match ? [[match[0], index]] : [];
  });
  return [
    ...Array.from({ length: head }, (_, index): Pair => [index, index]),
    ...longestRising(candidates),
    ...Array.from({ length: tail }, (_, index): Pair => [before.length - tail + index, after.length - tail + index]),
  ];
}
