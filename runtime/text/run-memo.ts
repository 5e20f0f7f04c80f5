const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Text that grows as UTF-8, so that copying a term into it makes no string. */
export class ByteText {
  bytes = new Uint8Array(1 << 14);
  length = 0;

  #reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + more));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
  }

  appendText(text: string): void {
    this.#reserve(3 * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  appendBytes(source: Uint8Array, start: number, count: number): void {
    this.#reserve(count);
    const { bytes, length } = this;
    for (let at = 0; at < count; at++) bytes[length + at] = source[start + at] ?? 0;
    this.length += count;
  }

  slice(start: number, end: number): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }
}

/** Each term is followed by a space. */
export interface RunTerms {
  terms: string;
  extras: string;
  words: number;
}

const SLOTS = 1 << 19;
const PROBES = 8;
const MAX_RECORD_BYTES = 8 * 1024 * 1024;
const MAX_RUN_BYTES = 48;
/** A record is four counts of one byte each (run, terms, extras, words), then the run, its terms and its extras. */
const HEADER = 4;
const MAX_COUNT = 255;

/**
 * Remembers the terms of each run of letters. Indexing asks once for every word of a project, and a `Map` of strings
 * made that its largest cost, so this is a hash table over bytes.
 */
export class RunMemo {
  readonly terms = new ByteText();
  readonly extras = new ByteText();
  readonly #analyse: (run: string) => RunTerms;
  readonly #records = new ByteText();
  /** Where each record's header ends, or 0. */
  readonly #slots = new Int32Array(SLOTS);

  constructor(analyse: (run: string) => RunTerms) {
    this.#analyse = analyse;
  }

  /** Adds the run from `start` to `end` of `text` to `terms` and `extras`, and gives its number of words. */
  append(text: ByteText, start: number, end: number, hash: number): number {
    const source = text.bytes;
    const records = this.#records.bytes;
    const size = end - start;
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    for (let probe = 0; probe < PROBES; probe++, slot = (slot + 1) & (SLOTS - 1)) {
      const record = this.#slots[slot] ?? 0;
      if (record === 0) break;
      if (records[record - HEADER] !== size) continue;
      let same = 0;
      while (same < size && records[record + same] === source[start + same]) same++;
      if (same < size) continue;
      const termBytes = records[record - 3] ?? 0;
      const extraBytes = records[record - 2] ?? 0;
      this.terms.appendBytes(records, record + size, termBytes);
      if (extraBytes > 0) this.extras.appendBytes(records, record + size + termBytes, extraBytes);
      return records[record - 1] ?? 0;
    }
    return this.#learn(text, start, end, slot);
  }

  #learn(text: ByteText, start: number, end: number, slot: number): number {
    const { terms, extras, words } = this.#analyse(text.slice(start, end));
    const [termsAt, extrasAt] = [this.terms.length, this.extras.length];
    this.terms.appendText(terms);
    this.extras.appendText(extras);
    const [size, termBytes, extraBytes] = [end - start, this.terms.length - termsAt, this.extras.length - extrasAt];
    if (size > MAX_RUN_BYTES || Math.max(termBytes, extraBytes) > MAX_COUNT) return words;

    const records = this.#records;
    if (records.length > MAX_RECORD_BYTES) {
      records.length = 0;
      this.#slots.fill(0);
    }
    records.appendBytes(Uint8Array.of(size, termBytes, extraBytes, words), 0, HEADER);
    this.#slots[slot] = records.length;
    records.appendBytes(text.bytes, start, size);
    records.appendBytes(this.terms.bytes, termsAt, termBytes);
    records.appendBytes(this.extras.bytes, extrasAt, extraBytes);
    return words;
  }
}
