import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { searchResultSchema } from '../../../runtime/contracts/search.ts';
import { fuzz } from '../../support/fuzz.ts';
import { runtimeOf } from '../../support/memory-runtime.ts';

const pathsOf = ({ hits }) => hits.map((hit) => hit.locator.relativePath);
const finder =
  (runtime) =>
  async (query, options = {}) =>
    pathsOf(await runtime.search({ query, ...options }));

const WRITINGS = {
  'ticket.md': 'Decision DEC-0054 stands.',
  'other-ticket.md': 'Decision DEC-0055 came in dec 2020, in room 0054.',
  'snake.md': 'Set max_retry_count to three.',
  'camel.md': 'Call parseHTTPResponse first.',
  'version.md': 'Fixed in v1.2.3 at last.',
  'other-version.md': 'Broken in v3.2.1 still.',
  'cpp.md': 'Written in C++ mostly.',
  'sharp.md': 'Written in C# mostly.',
  'c.md': 'Written in C mostly.',
  'accents.md': 'Le cafe\u0301 de Zürich, an der Straße.',
  'zh.md': '我们的退款政策是三十天内全额退款。',
  'ja.md': '東京タワーの営業時間を教えてください。',
  'ko.md': '환불은 영업일 기준으로 처리됩니다.',
  'th.md': 'นโยบายการคืนเงินของเรา',
  'ru.md': 'Возврат занимает пять дней.',
  'wide.md': 'ＡＰＩ２キー and the ﬁnal word.',
};

test.each([
  ['DEC-0054', 'ticket.md'],
  ['max_retry_count', 'snake.md'],
  ['retry', 'snake.md'],
  ['maxRetryCount', 'snake.md'],
  ['parsehttpresponse', 'camel.md'],
  ['http response', 'camel.md'],
  ['v1.2.3', 'version.md'],
  ['1.2.3', 'version.md'],
  ['C++', 'cpp.md'],
  ['c#', 'sharp.md'],
  ['café', 'accents.md'],
  ['zurich strasse', 'accents.md'],
  ['退款政策', 'zh.md'],
  ['营业 タワー', 'ja.md'],
  ['환불', 'ko.md'],
  ['คืนเงิน', 'th.md'],
  ['ВОЗВРАТ', 'ru.md'],
  ['api2', 'wide.md'],
  ['final', 'wide.md'],
])('%s finds %s first, and marks the match', async (query, path) => {
  const { hits } = await (await runtimeOf(WRITINGS)).search({ query });
  expect(hits[0].locator.relativePath).toBe(path);
  expect(hits[0].snippet.highlights).not.toEqual([]);
});

describe('the query', () => {
  const files = {
    'a.md': '# Cards\n\nA card refund takes five days.\n',
    'b.md': '# Cash\n\nA refund to a card is never made in cash.\n',
    'hamlet.md': 'To be, or not to be.\n',
    'shell.md': 'Never run rm -rf with --force.\n',
  };

  test('requires what is quoted, and says so when it cannot', async () => {
    const runtime = await runtimeOf(files);
    expect(await finder(runtime)('"card refund"')).toEqual(['a.md']);
    expect(await finder(runtime)('“to be or not to be”')).toEqual(['hamlet.md']);
    expect(await finder(runtime)('"refund card"')).toEqual([]);
    const relaxed = await runtime.search({ query: '"refund card" cash' });
    expect(relaxed.notices).toMatchObject([{ code: 'quotes-ignored' }]);
    expect(pathsOf(relaxed)[0]).toBe('b.md');
  });

  test('excludes words and phrases, but not command options', async () => {
    const find = finder(await runtimeOf(files));
    expect(await find('refund -cash')).toEqual(['a.md']);
    expect(await find('refund -"five days"')).toEqual(['b.md']);
    expect(await find('rm -rf --force')).toEqual(['shell.md']);
  });

  test('is respelt only when a word is nowhere', async () => {
    const runtime = await runtimeOf(files);
    expect(await runtime.search({ query: 'refnud' })).toMatchObject({ hits: [], suggestion: 'refund' });
    expect((await runtime.search({ query: 'card refnud' })).suggestion).toBe('card refund');
    expect((await runtime.search({ query: 'refunded' })).suggestion).toBeUndefined();
    expect((await runtime.search({ query: 'xylophone' })).suggestion).toBeUndefined();
  });

  test('may be any text', async () => {
    const runtime = await runtimeOf({ ...files, ...WRITINGS });
    const syntax = fc.constantFrom(
      ...'" “ - * ^ : ( ) { } + ++ # \\ \' \0 \ud800 \u0301 ⑴ ½ NEAR AND NOT body: refund 退款'.split(' '),
      ' ',
    );
    const pieces = fc.array(fc.oneof(syntax, syntax, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 14 });
    await fuzz(
      fc.asyncProperty(pieces, async (parts) => {
        const query = parts.join('');
        const { hits } = searchResultSchema.parse(await runtime.search({ query, explain: true }));
        for (const { score } of hits) expect(score).toBeGreaterThan(0);
        if (query !== '') await runtime.contextForTask({ task: query });
      }),
      300,
    );
    const long = Array.from({ length: 2000 }, (_, at) => `"w${at}"`).join(' ');
    expect(await finder(runtime)(`cash ${long}`)).toEqual(['b.md']);
    await expect(runtime.search({ query: 'x'.repeat(20_001) })).rejects.toMatchObject({
      code: 'LORE_E_INVALID_ARGUMENT',
    });
  });
});

test('filters by path, type, status and front matter', async () => {
  const runtime = await runtimeOf(
    {
      'docs/a.md': '---\nteam: Billing\ntags: [eu, tax]\nreview: {year: 2024}\n---\nRefund one.\n',
      'docs/deep/b.txt': 'Refund two.',
      '[old]/c.md': 'Refund three.',
    },
    { '[old]/c.md': { status: 'draft' } },
  );
  const within = async (filters) => (await finder(runtime)('refund', { filters })).sort();
  expect(await within({ paths: ['docs'] })).toEqual(['docs/a.md', 'docs/deep/b.txt']);
  expect(await within({ paths: ['docs/**', '!*.txt'] })).toEqual(['docs/a.md']);
  expect(await within({ paths: ['docs\\deep\\*.txt'] })).toEqual(['docs/deep/b.txt']);
  expect(await within({ paths: ['[old]'] })).toEqual(['[old]/c.md']);
  expect(await within({ types: ['.TXT'] })).toEqual(['docs/deep/b.txt']);
  expect(await within({ types: ['markdown'], statuses: ['draft'] })).toEqual(['[old]/c.md']);
  expect(await within({ fields: { team: 'billing', tags: 'tax', 'review.year': '2024' } })).toEqual(['docs/a.md']);
  expect(await within({ fields: { team: 'sales' } })).toEqual([]);
});

test('standing multiplies the score, and archived sources answer last', async () => {
  const names = ['archived', 'draft', 'high', 'old', 'plain'];
  const runtime = await runtimeOf(
    Object.fromEntries(names.map((name, at) => [`${name}.md`, `Refund rule number${at}x.`])),
    {
      'archived.md': { status: 'archived' },
      'draft.md': { status: 'draft' },
      'high.md': { authority: 100, supersedes: ['old.md'] },
    },
  );
  const { hits } = await runtime.search({ query: 'refund', explain: true });
  expect(pathsOf({ hits })).toEqual(['high.md', 'plain.md', 'draft.md', 'old.md']);
  expect(hits[3].supersededBy).toEqual(['high.md']);
  for (const { score, explanation } of hits) {
    const sum = explanation.matches.reduce((total, match) => total + match.passage + match.document, 0);
    expect(Object.values(explanation.factors).reduce((product, factor) => product * factor, sum)).toBeCloseTo(score, 4);
  }
  expect(await finder(runtime)('refund', { includeArchived: true })).toContain('archived.md');
  expect(await runtime.search({ query: 'archived' })).toMatchObject({
    hits: [{ status: 'archived' }],
    notices: [{ code: 'only-archived' }],
  });
});

test('folds copies, and breaks ties by path', async () => {
  const runtime = await runtimeOf({ 'b.md': 'Refund it.', 'a.md': 'Refund it.', 'c.md': 'Refund me.' });
  const { hits } = await runtime.search({ query: 'refund' });
  expect(pathsOf({ hits })).toEqual(['a.md', 'c.md']);
  expect(hits[0].duplicates).toMatchObject([{ relativePath: 'b.md' }]);
});

test('a lower limit gives the first hits of a higher one', async () => {
  const files = Array.from({ length: 300 }, (_, at) => [
    `f${at}.md`,
    `${'refund '.repeat(1 + (at % 7))}${'pad '.repeat(at % 11)}n${at}`,
  ]);
  const find = finder(await runtimeOf(Object.fromEntries(files)));
  const all = await find('refund', { limit: 200 });
  expect(all).toHaveLength(200);
  for (const limit of [1, 10, 70]) expect(await find('refund', { limit })).toEqual(all.slice(0, limit));
});

test('the snippet stands around the match, and the lines are those of the file', async () => {
  const text = `# Guide\n\nIntro.\n\n## Fees\n\n${'Filler words here. '.repeat(30)}Dying surcharges apply. ${'More filler. '.repeat(30)}\n`;
  const [hit] = (await (await runtimeOf({ 'a.md': text })).search({ query: 'die surcharge' })).hits;
  expect(hit.snippet.highlights.map(([start, end]) => hit.snippet.text.slice(start, end))).toEqual([
    'Dying',
    'surcharges',
  ]);
  expect(hit.snippet.text).toMatch(/^….{150,260}…$/);
  expect(hit.locator).toMatchObject({ headingPath: ['Guide', 'Fees'], lineStart: 5, lineEnd: 7 });
});
