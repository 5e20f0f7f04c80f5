import { expect, test } from 'vitest';
import { patternMatcher } from '../../runtime/rule-match.ts';
import { pathMatcher } from '../../runtime/search/filters.ts';
import { runtimeOf } from '../support/memory-runtime.ts';

test.each([
  ['Plans (2020)/*.md', 'Plans (2020)/a.md', 'Plans 2020/a.md'],
  ['app/(auth)/**', 'app/(auth)/login/page.tsx', 'app/auth/page.tsx'],
  ['app/(shop)/[id]/*.tsx', 'app/(shop)/[id]/page.tsx', 'app/shop/[id]/page.tsx'],
  ['**/*(1).pdf', 'a/report(1).pdf', 'a/report1.pdf'],
  ['**/* (copy).{md,txt}', 'a/b (copy).txt', 'a/b copy.txt'],
  ['a \\(b\\)/*', 'a (b)/c', 'a b/c'],
  ['(a|b)/*', 'b/c', 'c/c'],
])('%s matches %s and not %s, in settings and in filters', async (pattern, wanted, other) => {
  for (const matches of [patternMatcher([pattern]), await pathMatcher(pattern)]) {
    expect([matches(wanted), matches(other)]).toEqual([true, false]);
  }
});

test('filters that no source passes are told apart from words that no source holds', async () => {
  const runtime = await runtimeOf({ 'a.md': 'Refunds.' });
  const notices = async (query, filters) => (await runtime.search({ query, filters })).notices;
  expect(await notices('refunds', { types: ['markdwn'] })).toMatchObject([{ code: 'no-source' }]);
  expect(await notices('zebra', { types: ['md'] })).toBeUndefined();
});
