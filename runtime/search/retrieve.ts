import type { Filters, Notice, SearchMode } from '../contracts/search.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { interpret, type Semantics } from '../semantic/interpret.ts';
import { compileTurnFilter } from '../transcripts/turn-filter.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import { anyDocument, compileFilters, type DocumentFilter } from './filters.ts';
import type { Query } from './query.ts';
import { Ranking } from './ranking.ts';

export interface Scope {
  filters?: Filters | undefined;
  includeArchived?: boolean | undefined;
  mode?: SearchMode | undefined;
}

export interface Retrieval {
  /** The one that ran. */
  mode: SearchMode;
  evidence: Evidence;
  ranking: Ranking;
  filter: DocumentFilter;
  /** Whether a passage lies in a turn that the filters ask for. Without such filters, all do. */
  admits(passage: number): boolean;
  /** The passages that may answer, unordered. */
  passages: number[];
  /** Those that would too, were their sources not archived. */
  archived: number[];
  notices: Notice[];
}

/** The step that search and context share: from a query to scored passages. */
export async function retrieve(
  index: SearchIndex,
  query: Query,
  scope: Scope,
  semantics: Semantics,
): Promise<Retrieval> {
  const evidence = await gatherEvidence(index, query);
  const filter = await compileFilters(index, scope.filters);
  const admits = await compileTurnFilter(index, scope.filters);
  const { meaning, notice } = await interpret(semantics, index, query.text, scope.mode);
  const mode: SearchMode = meaning?.mode ?? 'lexical';
  const notices: Notice[] = notice ? [notice] : [];

  let ranking = new Ranking(index.catalogue, evidence, meaning && { meaning, filter }, admits);
  let passages = ranking.within(filter);
  if (passages.length === 0 && query.required.length > 0 && query.hasLooseWords) {
    ranking = new Ranking(index.catalogue, { ...evidence, required: [] }, meaning && { meaning, filter }, admits);
    passages = ranking.within(filter);
    const message = 'No passage holds all that is quoted, so the quotes were ignored.';
    if (passages.length > 0) notices.push({ code: 'quotes-ignored', message });
  }
  const { catalogue } = index;
  if (
    passages.length === 0 &&
    catalogue.documentCount > 0 &&
    filter !== anyDocument &&
    !catalogue.documents.some(filter)
  ) {
    notices.push({ code: 'no-source', message: 'No source passes the filters. Check their spelling.' });
  } else if (passages.length === 0 && admits && !catalogue.columns.lengths.some((_, passage) => admits(passage))) {
    const hint = scope.filters?.touched?.length ? ' Write a file from the folder in which its conversation began.' : '';
    notices.push({ code: 'no-source', message: `No turn passes the filters.${hint}` });
  }
  if (query.excluded.length > 0) {
    const words = query.excluded.map(({ text }) => `"${text}"`).join(' or ');
    notices.push({ code: 'words-excluded', message: `Passages that hold ${words} are left out.` });
  }

  const common = { mode, evidence, ranking, filter, admits: admits ?? (() => true), notices };
  const isArchived = (passage: number) => catalogue.documentOf(passage).status === 'archived';
  const askedForArchived = scope.includeArchived || scope.filters?.statuses?.includes('archived');
  const hasArchived = catalogue.ruled.some(({ status }) => status === 'archived');
  const archived = askedForArchived || !hasArchived ? [] : passages.filter(isArchived);
  if (archived.length > 0 && archived.length === passages.length) {
    notices.push({ code: 'only-archived', message: 'Only archived sources match.' });
    return { ...common, passages, archived: [] };
  }
  if (archived.length > 0) passages = passages.filter((passage) => !isArchived(passage));
  return { ...common, passages, archived };
}
