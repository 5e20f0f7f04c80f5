import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import type { SearchIndex } from '../../../runtime/projection/search-index.ts';
import { refuseUnboundedScan, type VectorMatrix } from '../../../runtime/semantic/matrix.ts';
import { subjectsOf } from '../../../runtime/semantic/recipe.ts';
import { unavailable } from './model-process.ts';
import { fingerprintOf } from './vector-cache.ts';
import { type Filling, type SemanticOptions, type Stock, VectorSpace } from './vector-space.ts';

/** A search embeds this many missing passages itself, which covers an edit. */
const EMBEDDED_BY_A_SEARCH = 32;
/** The cache keeps up to twice this: enough to compare two builds. */
const MATRICES_KEPT = 1;

const notEmbedded = ({ lacking }: Stock, remediation?: string) =>
  unavailable(`${lacking.size} passages are not embedded yet.`, remediation);

const UNDER_WAY = 'That is under way, so ask again later.';

/** The semantic side of one project on this machine. */
export class SemanticSearch {
  readonly #options: SemanticOptions;
  readonly #spaces = new Map<string, VectorSpace>();
  /** By the stamp of an index. */
  readonly #matrices = new RecentCache<string, VectorMatrix>(MATRICES_KEPT);
  #background: { stamp: string; stock: Stock; stop: AbortController } | undefined;
  #isClosed = false;

  constructor(options: SemanticOptions) {
    this.#options = options;
  }

  /** Embeds the passages that the cache lacks, and tells how many those were. */
  async embed(profile: EmbeddingProfile, index: SearchIndex, filling: Filling): Promise<number> {
    const stock = await this.#stockOf(profile, index);
    const { size } = stock.lacking;
    await this.#spaceOf(profile).fill(stock, filling);
    return size;
  }

  /** A `Comparer`. With `catchUp`, more missing vectors than a search can wait for are made in the background. */
  async compare(profile: EmbeddingProfile, index: SearchIndex, text: string, catchUp = false): Promise<Float32Array> {
    if (this.#background?.stamp === index.stamp) throw notEmbedded(this.#background.stock, UNDER_WAY);
    refuseUnboundedScan(index.catalogue.passageCount, profile.dimensions);
    const space = this.#spaceOf(profile);
    const query = await space.embedQuery(text);
    const held = this.#matrices.get(index.stamp);
    if (held) return held.similarities(query);

    const stock = await this.#stockOf(profile, index);
    if (stock.lacking.size > EMBEDDED_BY_A_SEARCH) {
      if (!catchUp) throw notEmbedded(stock);
      this.#fillInBackground(space, index.stamp, stock);
      throw notEmbedded(stock, UNDER_WAY);
    }
    await space.fill(stock);
    const matrix = space.matrixOf(stock);
    this.#matrices.set(index.stamp, matrix);
    return matrix.similarities(query);
  }

  close(): void {
    this.#isClosed = true;
    this.#background?.stop.abort();
    for (const space of this.#spaces.values()) space.close();
  }

  #spaceOf(profile: EmbeddingProfile): VectorSpace {
    const fingerprint = fingerprintOf(profile);
    const space = this.#spaces.get(fingerprint) ?? new VectorSpace(profile, this.#options);
    this.#spaces.set(fingerprint, space);
    return space;
  }

  async #stockOf(profile: EmbeddingProfile, index: SearchIndex): Promise<Stock> {
    refuseUnboundedScan(index.catalogue.passageCount, profile.dimensions);
    return this.#spaceOf(profile).stockOf(await subjectsOf(index));
  }

  /** A newer build takes over from an older one. A failure shows in the next search, which meets it again. */
  #fillInBackground(space: VectorSpace, stamp: string, stock: Stock): void {
    if (this.#isClosed || this.#background?.stamp === stamp) return;
    this.#background?.stop.abort();
    const job = { stamp, stock, stop: new AbortController() };
    this.#background = job;
    const forget = () => {
      if (this.#background === job) this.#background = undefined;
    };
    space.fill(stock, { signal: job.stop.signal }).then(forget, forget);
  }
}
