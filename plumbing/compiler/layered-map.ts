/** A top layer with more entries than this is merged into the bottom one. */
const MOST_ON_TOP = 512;

interface Bottom<Value> {
  entries: ReadonlyMap<string, Value>;
  labelOf(value: Value): string;
  /** Made when first needed. */
  keysByLabel?: Map<string, string>;
}

/** An immutable map whose versions share what they have in common, so that a small change costs little. */
export class LayeredMap<Value> {
  readonly size: number;
  readonly #bottom: Bottom<Value>;
  /** `undefined` hides an entry of the bottom. */
  readonly #top: ReadonlyMap<string, Value | undefined>;

  private constructor(bottom: Bottom<Value>, top: ReadonlyMap<string, Value | undefined>) {
    this.#bottom = bottom;
    this.#top = top;
    this.size = bottom.entries.size;
    for (const [key, value] of top) this.size += Number(value !== undefined) - Number(bottom.entries.has(key));
  }

  /** Takes `entries` over. `labelOf` gives the label by which `labelled` finds a value. */
  static of<Value>(entries: ReadonlyMap<string, Value>, labelOf: (value: Value) => string): LayeredMap<Value> {
    return new LayeredMap({ entries, labelOf }, new Map());
  }

  get(key: string): Value | undefined {
    return this.#top.has(key) ? this.#top.get(key) : this.#bottom.entries.get(key);
  }

  /** A value with this label. It may miss one whose twin has been replaced or removed. */
  labelled(label: string): Value | undefined {
    const bottom = this.#bottom;
    const hasLabel = (value: Value | undefined) => value !== undefined && bottom.labelOf(value) === label;
    bottom.keysByLabel ??= new Map(bottom.entries.entries().map(([key, value]) => [bottom.labelOf(value), key]));
    const key = bottom.keysByLabel.get(label);
    return [key === undefined ? undefined : this.get(key), ...this.#top.values()].find(hasLabel);
  }

  /** A version with these entries set, and those that are `undefined` removed. */
  with(changes: ReadonlyMap<string, Value | undefined>): LayeredMap<Value> {
    if (this.#top.size + changes.size <= MOST_ON_TOP) {
      return new LayeredMap(this.#bottom, new Map([...this.#top, ...changes]));
    }
    const entries = new Map(this);
    for (const [key, value] of changes) {
      if (value === undefined) entries.delete(key);
      else entries.set(key, value);
    }
    return LayeredMap.of(entries, this.#bottom.labelOf);
  }

  *keys(): Generator<string> {
    for (const [key] of this) yield key;
  }

  *[Symbol.iterator](): Generator<[string, Value]> {
    for (const entry of this.#bottom.entries) if (!this.#top.has(entry[0])) yield entry;
    for (const [key, value] of this.#top) if (value !== undefined) yield [key, value];
  }
}
