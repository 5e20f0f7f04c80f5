export interface CutRule<Item> {
  /** A run weighs at least `min`, unless it is the last or the next item is too heavy to join it. */
  min: number;
  /** A run weighs at most `max`, unless it is a single item. */
  max: number;
  weight(item: Item): number;
  /** Of the items that may start the next run, the first with the lowest rank does. */
  rank(item: Item): number;
}

/**
 * Cuts a stream of items into runs, at points that the items themselves choose.
 * An edit therefore moves only the cuts near it, and an append only the last.
 */
export class Cutter<Item> {
  readonly #rule: CutRule<Item>;
  readonly #emit: (run: Item[]) => void;
  readonly #pending: { item: Item; weight: number; rank?: number }[] = [];
  #weight = 0;

  constructor(rule: CutRule<Item>, emit: (run: Item[]) => void) {
    this.#rule = rule;
    this.#emit = emit;
  }

  push(item: Item): void {
    const weight = this.#rule.weight(item);
    this.#pending.push({ item, weight });
    this.#weight += weight;
    while (this.#weight > this.#rule.max && this.#pending.length > 1) this.#release(this.#bestCut());
  }

  finish(): void {
    if (this.#pending.length > 0) this.#release(this.#pending.length);
  }

  #bestCut(): number {
    let best = this.#pending.length - 1;
    let lowest = Number.POSITIVE_INFINITY;
    let before = 0;
    let index = 0;
    for (const candidate of this.#pending) {
      if (index > 0 && before >= this.#rule.min) {
        candidate.rank ??= this.#rule.rank(candidate.item);
        if (candidate.rank < lowest) [best, lowest] = [index, candidate.rank];
      }
      before += candidate.weight;
      index++;
    }
    return best;
  }

  #release(count: number): void {
    const run = this.#pending.splice(0, count);
    for (const { weight } of run) this.#weight -= weight;
    this.#emit(run.map(({ item }) => item));
  }
}

export function cutIntoRuns<Item>(items: Iterable<Item>, rule: CutRule<Item>): Item[][] {
  const runs: Item[][] = [];
  const cutter = new Cutter(rule, (run) => runs.push(run));
  for (const item of items) cutter.push(item);
  cutter.finish();
  return runs;
}

/** A well-spread 32-bit rank: FNV-1a over UTF-16 units, then MurmurHash3's finaliser. */
export function rankOfText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const MAX_LIST_LENGTH = 128;
const MIN_LIST_LENGTH = 16;

/** Cuts a list of links into runs of at most `MAX_LIST_LENGTH`, ranking each item by its `key`. */
export const cutList = <Item>(items: Item[], key: (item: Item) => string): Item[][] =>
  cutIntoRuns(items, {
    min: MIN_LIST_LENGTH,
    max: MAX_LIST_LENGTH,
    weight: () => 1,
    rank: (item) => rankOfText(key(item)),
  });

/** Shortens a list of links to `MAX_LIST_LENGTH` by replacing runs of it with `group(run)`, level by level. */
export function foldList<Item>(items: Item[], key: (item: Item) => string, group: (run: Item[]) => Item): Item[] {
  let level = items;
  while (level.length > MAX_LIST_LENGTH) level = cutList(level, key).map(group);
  return level;
}
