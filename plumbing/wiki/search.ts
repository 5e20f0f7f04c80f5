import type { Snapshot } from './snapshot.ts';

const FINDS_PER_CONCEPT = 3;
const MOST_QUERY_WORDS = 40;

/** Without the quotes and minus signs that a query gives a meaning to. */
export const plainQuery = (text: string): string =>
  text
    .replace(/["“”-]/g, ' ')
    .split(/\s+/, MOST_QUERY_WORDS)
    .join(' ')
    .slice(0, 1000);

/** Searches the articles as they are now, taking a new snapshot only when they have changed. */
export class ArticleSearch {
  isStale = false;
  #snapshot: Snapshot;
  readonly #refresh: (earlier: Snapshot) => Promise<Snapshot>;
  readonly #folder: string;

  constructor(folder: string, snapshot: Snapshot, refresh: (earlier: Snapshot) => Promise<Snapshot>) {
    this.#folder = folder;
    this.#snapshot = snapshot;
    this.#refresh = refresh;
  }

  readonly search = async (text: string): Promise<string[]> => {
    if (this.isStale) this.#snapshot = await this.#refresh(this.#snapshot);
    this.isStale = false;
    const { hits } = await this.#snapshot.runtime.search({
      query: plainQuery(text),
      filters: { paths: [`./${this.#folder}`] },
    });
    const files = new Set(hits.map(({ locator }) => locator.relativePath.slice(this.#folder.length + 1)));
    return [...files].slice(0, FINDS_PER_CONCEPT);
  };
}
