import { fenced, renderMarkdown } from '../context/render.ts';
import type { Locator, Provenance } from '../contracts/common.ts';
import type { ContextBundle } from '../contracts/context.ts';
import type { Notice, SearchHit, SearchResult } from '../contracts/search.ts';
import type { SourceResult } from '../contracts/sources.ts';
import { labelsOf } from '../sources/locator.ts';
import type { Paged } from './paging.ts';

type Answer<Result> = Paged<Result & { notices?: Notice[] | undefined }>;

/** For results that are data more than prose. */
export const asJson = (result: object): string => JSON.stringify(result);

function framed({ buildId, sourceState, notices = [], nextCursor }: Answer<Provenance>, body: string[]): string {
  return [
    `Build ${buildId} (sources ${sourceState})`,
    ...notices.map(({ message }) => message),
    ...body,
    ...(nextCursor ? [`There is more: repeat the call with "cursor": "${nextCursor}".`] : []),
  ].join('\n\n');
}

/** In the form that `lore_read_source` takes. */
const located = ({ artifactId: _same, ...locator }: Locator): string => JSON.stringify(locator);

function hitText(hit: SearchHit): string {
  const labels = [`score ${hit.score}`, ...labelsOf(hit, JSON.stringify)];
  return [
    `${JSON.stringify(hit.title)} (${labels.join('; ')})`,
    `Locator: ${located(hit.locator)}`,
    ...(hit.duplicates ?? []).map((locator) => `Also at: ${located(locator)}`),
    fenced(hit.text),
  ].join('\n');
}

export function searchText(result: Answer<SearchResult>): string {
  const { hits, suggestion, mode } = result;
  return framed(result, [
    ...(mode === 'lexical' ? [] : [`Search: ${mode}`]),
    ...(suggestion === undefined ? [] : [`Did you mean ${JSON.stringify(suggestion)}?`]),
    ...(hits.length > 0 ? hits.map(hitText) : ['No passage matches. Try other words, fewer filters, or lore_browse.']),
  ]);
}

export function sourceText(result: Answer<Omit<SourceResult, 'nextOffset'>>): string {
  const labels = [result.mediaType, `${result.totalLines} lines in all`, ...labelsOf(result)];
  const heading = `${JSON.stringify(result.title)} (${labels.join('; ')})`;
  return framed(result, [[heading, `Locator: ${located(result.locator)}`, fenced(result.text)].join('\n')]);
}

export const contextText = (bundle: Paged<ContextBundle>): string =>
  renderMarkdown(bundle, [
    bundle.nextCursor ? `To list more, repeat the call with "cursor": "${bundle.nextCursor}".` : '',
    'For more text, raise `budget` or call `lore_read_source`.',
  ]);
