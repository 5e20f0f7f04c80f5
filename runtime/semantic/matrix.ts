import { LoreError } from '../../objects/errors.ts';
import { pool, quantise } from './recipe.ts';

export const MAX_MATRIX_BYTES = 50 * 2 ** 20;

/** A row is a byte for each dimension, and a 32-bit scale. */
export const capacityOf = (dimensions: number): number => Math.floor(MAX_MATRIX_BYTES / (dimensions + 4));

/** Every passage needs a row of its own. */
export function refuseUnboundedScan(passages: number, dimensions: number): void {
  if (passages <= capacityOf(dimensions)) return;
  throw new LoreError(
    'LORE_E_LIMIT_EXCEEDED',
    `The build has ${passages} passages, and an exact scan takes ${capacityOf(dimensions)} at ${dimensions} dimensions.`,
    'Split the project, choose a model with fewer dimensions, or give this corpus to a vector database with an approximate index.',
  );
}

/** One vector that stands for all of `vectors`, which lie end to end. */
export function mergeVectors(vectors: Int8Array, dimensions: number): Int8Array {
  if (vectors.length === dimensions) return vectors;
  const units = Float32Array.from(vectors);
  for (let start = 0; start < units.length; start += dimensions) {
    const scale = inverseLength(vectors.subarray(start, start + dimensions));
    for (let at = start; at < start + dimensions; at++) units[at] = (units[at] ?? 0) * scale;
  }
  return quantise(pool(units, dimensions, 'mean'));
}

function dot(query: Int8Array, rows: Int8Array, start: number): number {
  let sum = 0;
  for (let at = 0; at < query.length; at++) sum = (sum + (query[at] ?? 0) * (rows[start + at] ?? 0)) | 0;
  return sum;
}

const inverseLength = (vector: Int8Array): number => 1 / Math.sqrt(dot(vector, vector, 0) || 1);

const total = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);

/** How many rows each passage gets: one for each window, or as many as there is room for. */
function rowsWithin(windows: number[], capacity: number): number[] {
  let most = windows.reduce((largest, count) => Math.max(largest, count), 1);
  const capped = () => windows.map((count) => Math.min(count, most));
  while (most > 1 && total(capped()) > capacity) most--;
  return capped();
}

/** The vectors of a build's passages, in at most `MAX_MATRIX_BYTES`. Past that, neighbouring windows share a row. */
export class VectorMatrix {
  readonly #dimensions: number;
  readonly #rowCounts: number[];
  readonly #rows: Int8Array;
  readonly #scales: Float32Array;

  /** `passages` holds, for each passage, the vectors of its windows end to end. */
  constructor(passages: Int8Array[], dimensions: number, capacity = capacityOf(dimensions)) {
    refuseUnboundedScan(passages.length, dimensions);
    const windows = passages.map(({ length }) => length / dimensions);
    this.#dimensions = dimensions;
    this.#rowCounts = rowsWithin(windows, capacity);
    this.#scales = new Float32Array(total(this.#rowCounts));
    this.#rows = new Int8Array(this.#scales.length * dimensions);

    let row = 0;
    for (const [passage, vectors] of passages.entries()) {
      const count = this.#rowCounts[passage] ?? 0;
      const edge = (part: number) => Math.floor((part * (windows[passage] ?? 0)) / count) * dimensions;
      for (let part = 0; part < count; part++, row++) {
        const vector = mergeVectors(vectors.subarray(edge(part), edge(part + 1)), dimensions);
        this.#rows.set(vector, row * dimensions);
        this.#scales[row] = inverseLength(vector);
      }
    }
  }

  get bytes(): number {
    return this.#rows.byteLength + this.#scales.byteLength;
  }

  /** By passage: the cosine between `query` and the nearest of its rows. */
  similarities(query: Int8Array): Float32Array {
    const [rows, scales, counts, dimensions] = [this.#rows, this.#scales, this.#rowCounts, this.#dimensions];
    const ofQuery = inverseLength(query);
    const similarities = new Float32Array(counts.length);
    for (let passage = 0, row = 0; passage < counts.length; passage++) {
      let best = Number.NEGATIVE_INFINITY;
      for (const end = row + (counts[passage] ?? 0); row < end; row++) {
        best = Math.max(best, dot(query, rows, row * dimensions) * (scales[row] ?? 0));
      }
      similarities[passage] = best * ofQuery;
    }
    return similarities;
  }
}
