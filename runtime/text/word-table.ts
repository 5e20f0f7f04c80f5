import type { ByteText } from './byte-text.ts';

/** The most bytes of a word that the table holds. That many must be readable from the start of any word. */
export const KEY_BYTES = 16;
const MAX_TERM_BYTES = 15;
/** It starts small, since touching megabytes at random would take a short command longer than its few words do. */
const SLOT_BITS = { small: 12, large: 18 };
const PROBES = 8;
/** An entry is eight 32-bit cells: four for the word, then four for its term, whose last byte is its length. */
const CELLS = 8;

/** At `4 * size + cell`: the bits of that cell which a word of that size fills. */
const MASKS = Int32Array.from({ length: 4 * (KEY_BYTES + 1) }, (_, at) => {
  const filled = Math.min(4, Math.max(0, (at >> 2) - 4 * (at & 3)));
  return 2 ** (8 * filled) - 1;
});

/**
 * The terms of short words. Indexing looks up every word of a project, and with a `Map` of strings that was the
 * largest cost of a build. Here a lookup makes no string and reads one line of the processor's cache.
 */
export class WordTable {
  #bits = SLOT_BITS.small;
  #cells = new Int32Array(CELLS << SLOT_BITS.small);
  #taken = 0;

  /** The entry of a word. If the word is not there, it takes an entry, whose term is empty until `learn`. */
  entryOf({ view }: ByteText, start: number, size: number): number {
    if (this.#taken === 1 << SLOT_BITS.small && this.#bits === SLOT_BITS.small) this.#grow();
    const cells = this.#cells;
    const a = view.getInt32(start, true) & (MASKS[4 * size] ?? 0);
    const b = view.getInt32(start + 4, true) & (MASKS[4 * size + 1] ?? 0);
    const c = view.getInt32(start + 8, true) & (MASKS[4 * size + 2] ?? 0);
    const d = view.getInt32(start + 12, true) & (MASKS[4 * size + 3] ?? 0);
    const hash = Math.imul(
      Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) ^ c, 0xc2b2ae35) ^ d,
      0x27d4eb2f,
    );
    let entry = (hash >>> (32 - this.#bits)) * CELLS;
    for (let probe = 1; cells[entry] !== 0; probe++) {
      if (cells[entry] === a && cells[entry + 1] === b && cells[entry + 2] === c && cells[entry + 3] === d)
        return entry;
      if (probe === PROBES) break;
      entry = (entry + CELLS) & (cells.length - 1);
    }
    cells.set([a, b, c, d, 0, 0, 0, 0], entry);
    this.#taken++;
    return entry;
  }

  /** Forgets the words so far. */
  #grow(): void {
    this.#bits = SLOT_BITS.large;
    this.#cells = new Int32Array(CELLS << SLOT_BITS.large);
  }

  /** Appends the entry's term to `terms`, if it has one. */
  copyTerm(entry: number, terms: ByteText): boolean {
    const cells = this.#cells;
    const size = (cells[entry + 7] ?? 0) >>> 24;
    if (size === 0) return false;
    terms.reserve(KEY_BYTES);
    for (let cell = 0; cell < 4; cell++)
      terms.view.setInt32(terms.length + 4 * cell, cells[entry + 4 + cell] ?? 0, true);
    terms.length += size;
    return true;
  }

  /** Takes the end of `terms`, from `start` on, as the entry's term, unless it is too long. */
  learn(entry: number, terms: ByteText, start: number): boolean {
    const size = terms.length - start;
    if (size > MAX_TERM_BYTES) return false;
    terms.reserve(KEY_BYTES);
    terms.bytes[start + MAX_TERM_BYTES] = size;
    for (let cell = 0; cell < 4; cell++) this.#cells[entry + 4 + cell] = terms.view.getInt32(start + 4 * cell, true);
    return true;
  }
}
