/** Keeps what was used lately, within about twice `capacity` of total weight. */
export class RecentCache<Key, Value> {
  readonly #capacity: number;
  #young = new Map<Key, { value: Value; weight: number }>();
  #old = new Map<Key, { value: Value; weight: number }>();
  #weight = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: Key): Value | undefined {
    const young = this.#young.get(key);
    if (young) return young.value;
    const old = this.#old.get(key);
    if (old) this.set(key, old.value, old.weight);
    return old?.value;
  }

  set(key: Key, value: Value, weight = 1): void {
    if (this.#weight + weight > this.#capacity) {
      this.#old = this.#young;
      this.#young = new Map();
      this.#weight = 0;
    }
    this.#young.set(key, { value, weight });
    this.#weight += weight;
  }
}
