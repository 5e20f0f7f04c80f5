import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import { DEFAULT_HITS, type SearchHit, type SearchRequest, type SearchResult } from '../contracts/search.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { titleOf } from '../sources/find-source.ts';
import { bestDistinct, locatorOfPassage, standingOfDocument } from './passages.ts';
import { parseQuery, type Query } from './query.ts';
import { rounded } from './ranking.ts';
import { retrieve } from './retrieve.ts';
import { snippetOf } from './snippet.ts';
import { suggestSpelling } from './spelling.ts';

const MAX_DUPLICATES_LISTED = 5;

/** Rarer terms are worth more in a snippet. */
export const worthOfTerms = ({ terms }: Query, counts: Map<string, number>): Map<string, number> =>
  new Map(terms.map(({ term, weight }) => [term, weight / Math.log(2 + (counts.get(term) ?? 0))]));

export async function search(
  index: SearchIndex,
  objects: Objects,
  request: SearchRequest,
): Promise<Omit<SearchResult, keyof Provenance>> {
  const query = parseQuery(request.query);
  const { evidence, ranking, passages, notices } = await retrieve(index, query, request);
  const best = await bestDistinct(index, ranking, passages, request.limit ?? DEFAULT_HITS);
  const explanations = request.explain ? ranking.explain(best.map(({ passage }) => passage)) : [];
  const worth = worthOfTerms(query, evidence.counts);

  const hits = await Promise.all(
    best.map(async (found, rank): Promise<SearchHit> => {
      const { text } = await objects.read(found.chunk);
      const duplicates = found.copies.slice(0, MAX_DUPLICATES_LISTED).map((copy) => locatorOfPassage(copy, text));
      return {
        id: found.chunk.id,
        text,
        score: rounded(found.score),
        locator: locatorOfPassage(found, text),
        title: titleOf(found.document.path, found.document.title),
        ...standingOfDocument(found.document),
        snippet: snippetOf(text, worth),
        ...(duplicates.length > 0 && { duplicates }),
        ...(request.explain && { explanation: explanations[rank] }),
      };
    }),
  );
  const suggestion = await suggestSpelling({ index, objects }, request.query, query, evidence.counts);
  return { hits, ...(suggestion !== undefined && { suggestion }), ...(notices.length > 0 && { notices }) };
}
