import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import { DEFAULT_HITS, type SearchHit, type SearchRequest, type SearchResult } from '../contracts/search.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import type { Semantics } from '../semantic/interpret.ts';
import { titleOf } from '../sources/find-source.ts';
import { withRowHits } from '../tables/search/row-hits.ts';
import { factsOfTurn } from '../transcripts/turn.ts';
import { bestDistinct, locatorOfPassage, standingOfDocument } from './passages.ts';
import { parseQuery } from './query.ts';
import { rounded } from './ranking.ts';
import { retrieve } from './retrieve.ts';
import { snippetOf, worthOfTerms } from './snippet.ts';
import { suggestSpelling } from './spelling.ts';

const MAX_DUPLICATES_LISTED = 5;

export async function search(
  index: SearchIndex,
  objects: Objects,
  request: SearchRequest,
  semantics: Semantics,
): Promise<Omit<SearchResult, keyof Provenance>> {
  const query = parseQuery(request.query);
  const retrieval = await retrieve(index, query, request, semantics);
  const { evidence, ranking, passages } = retrieval;
  const best = await bestDistinct(index, ranking, passages, request.limit ?? DEFAULT_HITS);
  const explanations = request.explain ? ranking.explain(best.map(({ passage }) => passage)) : [];
  const worth = worthOfTerms(query, evidence.counts);

  const passageHits = await Promise.all(
    best.map(async (found, rank): Promise<SearchHit> => {
      const { text } = await objects.read(found.chunk);
      const turn = factsOfTurn(found.place);
      const duplicates = found.copies.slice(0, MAX_DUPLICATES_LISTED).map((copy) => locatorOfPassage(copy, text));
      return {
        id: found.chunk.id,
        text,
        score: rounded(found.score),
        locator: locatorOfPassage(found, text),
        ...(turn && { turn }),
        title: titleOf(found.document.path, found.document.title),
        ...standingOfDocument(found.document),
        snippet: snippetOf(text, worth),
        ...(duplicates.length > 0 && { duplicates }),
        ...(request.explain && { explanation: explanations[rank] }),
      };
    }),
  );
  const { hits, notices, known } = await withRowHits({ index, objects }, { request, query, retrieval }, passageHits);
  const counts = new Map([...evidence.counts, ...known.map((term) => [term, 1] as const)]);
  // A search by meaning alone expects words that the build lacks.
  const suggestion =
    retrieval.mode === 'semantic' ? undefined : await suggestSpelling({ index, objects }, request.query, query, counts);
  return {
    mode: retrieval.mode,
    hits,
    ...(suggestion !== undefined && { suggestion }),
    ...(notices.length > 0 && { notices }),
  };
}
