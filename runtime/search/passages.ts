import type { Locator } from '../contracts/common.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import type { PassageAt, SearchIndex } from '../projection/search-index.ts';
import { linesCovered, locatorOf } from '../sources/locator.ts';
import type { Ranking } from './ranking.ts';

export interface RankedPassage extends PassageAt {
  score: number;
  /** Lower-ranked passages with the very same text. */
  copies: PassageAt[];
}

/** Copies are looked for this far down the ranking at least, whatever the limit. */
const FIRST_DEPTH = 64;

/** The best `count` of `passages` that differ in their text, best first. */
export async function bestDistinct(
  index: SearchIndex,
  ranking: Ranking,
  passages: number[],
  count: number,
): Promise<RankedPassage[]> {
  const byChunk = new Map<string, RankedPassage>();
  let seen = 0;
  for (let depth = Math.max(FIRST_DEPTH, count + 16); byChunk.size < count && seen < passages.length; depth *= 4) {
    const candidates = ranking.top(passages, depth).slice(seen);
    seen += candidates.length;
    for (const at of await index.passages(candidates.map(({ passage }) => passage))) {
      const original = byChunk.get(at.chunk.id);
      if (original) original.copies.push(at);
      else byChunk.set(at.chunk.id, { ...at, score: ranking.scoreOf(at.passage), copies: [] });
    }
  }
  return [...byChunk.values()].slice(0, count);
}

/** Cites `text`, which starts where the passage does. */
export const locatorOfPassage = ({ document, headingPath, place, line }: PassageAt, text: string): Locator =>
  locatorOf(document.path, { headingPath, place, lines: document.verbatim ? linesCovered(line, text) : undefined });

export const standingOfDocument = ({ status, authority, supersededBy, modelWritten }: CataloguedDocument) => ({
  status,
  authority,
  ...(supersededBy.length > 0 && { supersededBy }),
  ...(modelWritten && { modelWritten }),
});
