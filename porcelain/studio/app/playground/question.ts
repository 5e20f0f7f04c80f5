import { useQuery } from '@tanstack/react-query';
import type { ContextForTaskRequest, Filters, Locator } from '../../../../runtime/sdk/types.ts';
import { sectionKeyOf } from '../../../../runtime/sources/locator.ts';
import { ROLES } from '../../../../runtime/transcripts/turn.ts';
import { useAddress } from '../data/address.ts';
import { sdk } from '../data/client.ts';

export const PROFILE_NAMES = ['agent', 'coding', 'chat', 'deep'] as const;
export const STATUSES = ['active', 'draft', 'archived'] as const;
export const RANKINGS = ['lexical', 'semantic', 'hybrid'] as const;
export const DEFAULT_HITS = 10;

/** Commas within the braces of a glob divide nothing. */
const listOf = (text: string | undefined): string[] | undefined =>
  text
    ?.split(/,(?![^{]*\})/)
    .map((item) => item.trim())
    .filter(Boolean);

/** `owner=ada, stage=beta`. A name that is repeated takes any of its values. */
function fieldsOf(text: string | undefined): Filters['fields'] {
  const pairs = listOf(text)?.map((pair) => pair.split(/\s*=\s*(.*)/));
  const groups = pairs && Map.groupBy(pairs, ([name = '']) => name);
  return groups && Object.fromEntries([...groups].map(([name, own]) => [name, own.map(([, value = '']) => value)]));
}

/** What the URL asks. */
export function useQuestion() {
  const { get, count } = useAddress();
  const status = STATUSES.find((known) => known === get('status'));
  const role = ROLES.find((known) => known === get('role'));
  const filters = {
    paths: listOf(get('paths')),
    types: listOf(get('types')),
    statuses: status && [status],
    fields: fieldsOf(get('fields')),
    roles: role && [role],
    since: get('since'),
    until: get('until'),
    touched: listOf(get('touched')),
  };
  const mode = RANKINGS.find((known) => known === get('ranking'));
  const scope = { filters, mode, includeArchived: get('archived') !== undefined };
  const text = get('q') ?? '';
  const context: ContextForTaskRequest = {
    ...scope,
    task: text,
    files: listOf(get('files')),
    profile: PROFILE_NAMES.find((known) => known === get('profile')),
    budget: count('budget'),
    includeSuperseded: get('superseded') !== undefined,
  };
  const search = { ...scope, query: text, limit: count('limit') ?? DEFAULT_HITS, explain: true };
  return { text, isContext: get('mode') === 'context', search, context };
}

export function useHits(build: string | undefined, limit?: number) {
  const { search } = useQuestion();
  const request = { ...search, limit: limit ?? search.limit, build };
  return useQuery({ queryKey: ['search', request], queryFn: () => sdk.search(request), enabled: build !== undefined });
}

export function useBundle(build: string | undefined) {
  const request = { ...useQuestion().context, build };
  const queryFn = () => sdk.contextForTask(request);
  return useQuery({ queryKey: ['context', request], queryFn, enabled: build !== undefined });
}

interface Found {
  id: string;
  locator: Locator;
}

export type Contrast = { kind: 'same'; at: number } | { kind: 'reworded' } | { kind: 'only' };

/** How an item stands to the other build's answer, when two are shown. */
export function contrastOf(item: Found, others: Found[] | undefined): Contrast | undefined {
  if (!others) return undefined;
  const at = others.findIndex(
    ({ id, locator }) => id === item.id && locator.relativePath === item.locator.relativePath,
  );
  if (at >= 0) return { kind: 'same', at };
  return { kind: others.some((other) => sectionKeyOf(other) === sectionKeyOf(item)) ? 'reworded' : 'only' };
}
