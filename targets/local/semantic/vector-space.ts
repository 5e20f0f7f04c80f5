import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import type { Objects } from '../../../objects/reader.ts';
import { mergeVectors, VectorMatrix } from '../../../runtime/semantic/matrix.ts';
import { keyOf, type Subject, withoutMarkup } from '../../../runtime/semantic/recipe.ts';
import { ModelProcess } from './model-process.ts';
import { VectorCache } from './vector-cache.ts';

export interface SemanticOptions {
  objects: Objects;
  cacheFolder: string;
  threads: number;
}

export interface Filling {
  signal?: AbortSignal | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** What the cache holds of a build. `lacking` names each missing key once. */
export interface Stock {
  keys: string[];
  vectors: Map<string, Int8Array>;
  lacking: Map<string, Subject>;
}

/** A killed run loses at most this much work. */
const SAVE_MS = 1000;

/** The model of one profile, with the vectors that it has made. */
export class VectorSpace {
  readonly #profile: EmbeddingProfile;
  readonly #objects: Objects;
  readonly #model: ModelProcess;
  readonly #cache: VectorCache;

  constructor(profile: EmbeddingProfile, { objects, cacheFolder, threads }: SemanticOptions) {
    this.#profile = profile;
    this.#objects = objects;
    this.#model = new ModelProcess(profile, threads);
    this.#cache = new VectorCache(cacheFolder, profile);
  }

  async embedQuery(text: string): Promise<Int8Array> {
    const { queryPrefix = '', dimensions } = this.#profile;
    return mergeVectors(await this.#model.embed(queryPrefix, text), dimensions);
  }

  stockOf(subjects: Subject[]): Stock {
    const byKey = subjects.map((subject) => [keyOf(subject), subject] as const);
    const keys = byKey.map(([key]) => key);
    const vectors = this.#cache.read(keys);
    return { keys, vectors, lacking: new Map(byKey.filter(([key]) => !vectors.has(key))) };
  }

  /** Embeds what `stock` lacks, and moves it there. However it ends, what it has made is in the cache. */
  async fill({ vectors, lacking }: Stock, { signal, onProgress }: Filling = {}): Promise<void> {
    const total = lacking.size;
    const unsaved = new Map<string, Int8Array>();
    let saved = performance.now();
    try {
      for (const [key, { chunk, lead }] of lacking) {
        signal?.throwIfAborted();
        onProgress?.(total - lacking.size, total);
        const { text } = await this.#objects.read(chunk);
        const opening = (this.#profile.passagePrefix ?? '') + withoutMarkup(lead);
        const made = await this.#model.embed(opening, withoutMarkup(text));
        vectors.set(key, made);
        unsaved.set(key, made);
        lacking.delete(key);
        if (performance.now() - saved < SAVE_MS) continue;
        this.#cache.write(unsaved);
        unsaved.clear();
        saved = performance.now();
      }
    } finally {
      this.#cache.write(unsaved);
    }
  }

  /** `stock` must lack nothing. */
  matrixOf({ keys, vectors }: Stock): VectorMatrix {
    const passages = keys.map((key) => vectors.get(key) ?? new Int8Array());
    return new VectorMatrix(passages, this.#profile.dimensions);
  }

  close(): void {
    this.#model.stop();
  }
}
