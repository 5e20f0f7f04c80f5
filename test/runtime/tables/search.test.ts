import { describe, expect, test } from 'vitest';
import { runtimeOf } from '../../support/memory-runtime.ts';

const FIRST = ['Ann', 'Bo', 'Cy', 'Di'];
const LAST = ['Lee', 'Chen', 'Okafor'];
const rows = Array.from({ length: 3000 }, (_, n) => `ORD-${n},${FIRST[n % 4]} ${LAST[n % 3]},${n}.5,plain`);
rows[1500] = 'ORD-1500,Zoë Quill,7.5,gift wrap';
rows[2000] = 'ORD-2000,Lee Ann,8.5,北京大学';
rows.splice(700, 0, '');

const FILES = {
  'orders.csv': `Spring export\n\nreference,customer,total,remark\n${rows.join('\n')}\n`,
  'guide.md': '# Guide\n\nA quilt is wrapped as a gift on request.\n',
};
const ranges = ({ hits }) => hits.map(({ locator }) => `${locator.relativePath} ${locator.cellRange}`);

describe('search', () => {
  test.each(['orders', 'customer remark'])('finds a table by %s', async (query) => {
    expect(ranges(await (await runtimeOf(FILES)).search({ query }))).toContain('orders.csv A3:D3004');
  });

  test.each([
    ['zoe quill', 'A1505:D1505'],
    ['ORD-2999', 'A3004:D3004'],
    ['Lee Ann', 'A2005:D2005'],
    ['北京', 'A2005:D2005'],
    ['who ordered "gift wrap"', 'A1505:D1505'],
  ])('finds the row that holds %s', async (query, range) => {
    const result = await (await runtimeOf(FILES)).search({ query });
    expect(ranges(result)[0]).toBe(`orders.csv ${range}`);
    expect(result.suggestion).toBeUndefined();
    expect(result.notices).toBeUndefined();
  });

  test('shows the row under the names of its columns', async () => {
    const [hit] = (await (await runtimeOf(FILES)).search({ query: 'quill', explain: true })).hits;
    expect(hit.table).toBe('orders');
    expect(hit.text).toBe(
      'Row 1505 of table orders: reference: ORD-1500 | customer: Zoë Quill | total: 7.5 | remark: gift wrap\n',
    );
    expect(hit.explanation.matches).toEqual([{ text: 'quill', kind: 'word', passage: hit.score, document: 0 }]);
  });

  test('does not let one table fill the results', async () => {
    const { hits } = await (await runtimeOf(FILES)).search({ query: 'okafor', limit: 50 });
    expect(hits.filter(({ table }) => table)).toHaveLength(3);
  });

  test('applies filters, exclusions and status to rows', async () => {
    const runtime = await runtimeOf(FILES);
    expect((await runtime.search({ query: 'quill', filters: { types: ['md'] } })).hits).toEqual([]);
    expect((await runtime.search({ query: 'quill -gift' })).hits).toEqual([]);
    const archived = await runtimeOf(FILES, { 'orders.csv': { status: 'archived' } });
    expect(ranges(await archived.search({ query: 'gift' }))).toEqual(['guide.md undefined']);
    expect((await archived.search({ query: 'quill' })).notices).toMatchObject([{ code: 'only-archived' }]);
  });
});

test('context points to a table whose rows match the task', async () => {
  const { tables } = await (await runtimeOf(FILES)).contextForTask({ task: 'What did Quill buy?' });
  expect(tables).toMatchObject([{ sqlName: 'orders', sampleRows: [['ORD-1500', 'Zoë Quill', 7.5, 'gift wrap']] }]);
});
