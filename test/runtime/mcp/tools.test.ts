import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import ExcelJS from 'exceljs';
import { encode } from 'gpt-tokenizer';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { estimateTokens } from '../../../runtime/context/tokens.ts';
import { memoryApp } from '../../support/memory-host.ts';

const identity = { name: 'test', version: '0' };
const CLIENTS = {
  '2026-07-28': [
    () => new Client(identity, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StreamableHTTPClientTransport,
  ],
  '2025-11-25': [() => new OldClient(identity), OldTransport],
};

async function connect(versions, protocol = '2026-07-28') {
  const app = await memoryApp(versions);
  const [makeClient, Transport] = CLIENTS[protocol];
  const client = makeClient();
  await client.connect(new Transport(new URL('/mcp', app.url), { fetch: app.fetch }));
  onTestFinished(() => client.close());
  // With the list in hand, a client checks each result against its schema.
  const { tools } = await client.listTools();
  async function call(name, request = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: request });
    return { text: content[0].text, data: structuredContent, isError };
  }
  async function pages(name, request) {
    const all = [await call(name, request)];
    while (all.at(-1).data.nextCursor) all.push(await call(name, { ...request, cursor: all.at(-1).data.nextCursor }));
    return all;
  }
  return { ...app, client, tools, call, pages };
}

const range = (count) => Array.from({ length: count }, (_, at) => at);
const FILES = {
  'docs/refunds.md': '# Refunds\n\nWithin 30 days.\n\n## Gifts\n\nStore credit only.\n',
  'docs/site.html': '<h1>Shipping</h1><p>By boat.</p><h2>Islands</h2><p>By seaplane.</p>',
  'prices.csv': 'item,price\nteapot,12\nkettle,30\n',
};
const LONG = range(300)
  .map((n) => `## Part ${n}\n\n${`The harbour rule ${n} holds for every vessel that moors overnight. `.repeat(6)}\n`)
  .join('\n');

describe.each(Object.keys(CLIENTS))('a %s client', (protocol) => {
  test('lists read-only tools in a fixed order', async () => {
    const { tools } = await connect([FILES], protocol);
    expect(tools.map(({ name }) => name)).toEqual([
      'lore_build_info',
      'lore_search',
      'lore_context_for_task',
      'lore_read_source',
      'lore_list_tables',
      'lore_describe_table',
      'lore_query_table',
      'lore_browse',
      'lore_diff',
    ]);
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  });

  test.each([
    ['lore_build_info', {}, 'lexical-search'],
    ['lore_search', { query: 'gifts' }, 'Store credit only.'],
    ['lore_context_for_task', { task: 'refund a gift' }, 'Store credit only.'],
    ['lore_read_source', { path: 'docs/refunds.md', heading: 'Gifts' }, 'Store credit only.'],
    ['lore_list_tables', {}, 'prices.csv'],
    ['lore_describe_table', { table: 'prices' }, 'teapot'],
    ['lore_query_table', { sql: 'SELECT sum(price) AS total FROM prices' }, '[[42]]'],
    ['lore_browse', { path: 'docs' }, 'docs/refunds.md'],
  ])('gets all of %s in either form', async (name, request, expected) => {
    const { call, ids } = await connect([FILES], protocol);
    const { text, data } = await call(name, request);
    for (const form of [text, JSON.stringify(data)]) {
      for (const part of [ids[0], 'clean', expected]) expect(form).toContain(part);
    }
  });

  test('reads resources', async () => {
    const { client, ids } = await connect([FILES], protocol);
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
    for (const { uri } of (await client.listResources()).resources)
      expect(JSON.parse(await read(uri)).buildId).toBe(ids[0]);
    expect(await read('lore://source/docs%2Frefunds.md')).toContain('Within 30 days.');
    expect(await read('lore://source/docs/refunds.md?lines=5-')).not.toContain('Within 30 days.');
    await expect(read('lore://source/absent.md')).rejects.toThrow(/no source at absent.md/);
    await expect(read('lore://elsewhere')).rejects.toThrow(/not found/i);
  });
});

test('the locator of any hit leads to its text', async () => {
  const { call } = await connect([FILES]);
  for (const query of ['gifts', 'seaplane']) {
    const [{ locator, text }] = (await call('lore_search', { query })).data.hits;
    expect((await call('lore_read_source', { locator })).data.text).toContain(text);
  }
  const row = (await call('lore_search', { query: 'kettle' })).data.hits.find(({ text }) => text.startsWith('Row'));
  expect((await call('lore_read_source', { locator: row.locator })).data.text).toMatch(
    /--- \|\n\| 3 \| kettle \| 30 \|\n$/,
  );
});

test('a range of cells gives its rows, under their numbers in the sheet', async () => {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet('Notes').addRow(['Ask the harbour master.']);
  workbook
    .addWorksheet('Fees')
    .addRows([['Fees for 2026'], [], ['berth', 'fee', 'deposit'], ...range(3000).map((n) => [`B|${n}`, n, 2 * n])]);
  const { call, pages } = await connect([{ 'fees.xlsx': await workbook.xlsx.writeBuffer() }]);
  const read = (request) => call('lore_read_source', { path: 'fees.xlsx', ...request });
  expect((await read({ sheet: 'Fees', cellRange: 'A2004:B2005' })).data).toMatchObject({
    text: '| Row | berth (A) | fee (B) |\n| --- | --- | --- |\n| 2004 | B\\|2000 | 2000 |\n| 2005 | B\\|2001 | 2001 |\n',
    locator: { sheet: 'Fees', cellRange: 'A2004:B2005' },
  });
  expect((await read({ sheet: 'Notes', cellRange: 'A1' })).data.text).toContain('harbour master');
  expect((await read({ cellRange: 'A1' })).text).toMatch(/Name one of Notes, Fees/);
  expect((await read({ sheet: 'Fees', cellRange: 'Z1' })).text).toMatch(/nothing in Z1/);

  const [{ locator }] = (await call('lore_list_tables')).data.tables;
  const whole = (await pages('lore_read_source', { locator, budget: 30_000 })).map(({ data }) => data.text).join('');
  expect(whole.match(/^\| \d+ \| B/gm)).toHaveLength(3000);
});

test.each([
  ['lore_query_table', { sql: 'SELECT cost FROM prices' }, /prices has "item", "price"/],
  ['lore_read_source', { path: 'refunds.md' }, /LORE_E_NOT_FOUND.*lore_browse/s],
  ['lore_diff', {}, /No build from before/],
  ['lore_browse', { cursor: 'lore_000000000000.5' }, /no longer served/],
  ['lore_read_source', {}, /Give `path`/],
  ['lore_search', { q: 'gifts' }, /`query` must be a string/],
  ['lore_search', { query: 'gifts', cursor: '2' }, /not a cursor/],
  ['lore_search', { query: 'gifts', build: 'yesterday' }, /lore_build_info/],
])('a bad call of %s says what to try (%#)', async (name, request, advice) => {
  const { call } = await connect([FILES]);
  expect(await call(name, request)).toMatchObject({ isError: true, text: expect.stringMatching(advice) });
});

test('a request whose build is overtaken and loses its index is answered from the new one, unless it named it', async () => {
  const { call, fetch, url, host, activate, ids } = await connect([FILES]);
  const { open } = host;
  let [losing, latest] = [ids[0], ids[0]];
  async function lose() {
    latest = await activate({ 'a.md': `# After ${latest}\n` });
    throw new LoreError('LORE_E_LOCK_HELD', 'Other processes keep replacing the search index.', 'Try again.');
  }
  host.open = async (link) => {
    const opened = await open(link);
    return losing.endsWith(opened.link.id) ? { ...opened, runtime: { search: lose } } : opened;
  };
  expect((await call('lore_search', { query: 'after' })).data).toMatchObject({ buildId: latest, hits: [{}] });
  losing = latest;
  const response = await fetch(`${url}/v1/search`, { method: 'POST', body: '{"query":"after"}' });
  expect(await response.json()).toMatchObject({ buildId: latest, hits: [{}] });
  expect((await call('lore_search', { query: 'after', build: losing })).text).toContain('LORE_E_LOCK_HELD');
});

describe('lore_diff', () => {
  const edited = {
    ...FILES,
    'docs/refunds.md': FILES['docs/refunds.md'].replace('30', '60'),
    'prices.csv': 'item,price\nteapot,15\nkettle,30\n',
  };

  test('gives changed lines and cells, as a tool and as a resource', async () => {
    const { call, client, ids } = await connect([FILES, edited], '2025-11-25');
    const { data } = await call('lore_diff');
    expect(data).toMatchObject({ from: ids[0], to: ids[1], buildId: ids[1], total: 2 });
    expect(data.files[0].patch).toContain('-Within 30 days.\n+Within 60 days.');
    expect(data.files[1].tables[0].rows[0].cells).toEqual([{ column: 'price', before: 12, after: 15 }]);
    const { contents } = await client.readResource({ uri: `lore://build/${ids[1]}/diff/${ids[0]}` });
    expect(JSON.parse(contents[0].text).files[0].patch).toContain('-Within 60 days.');
  });

  test('keeps to both builds when another is activated between pages', async () => {
    const many = Object.fromEntries(range(30).map((n) => [`notes/${n}.md`, `# Note ${n}\n`]));
    const { call, activate, ids } = await connect([FILES, { ...FILES, ...many }]);
    const request = { from: 'active~1', budget: 1000 };
    const first = (await call('lore_diff', request)).data;
    await activate(edited);
    const second = (await call('lore_diff', { ...request, cursor: first.nextCursor })).data;
    expect(second).toMatchObject({ from: ids[0], to: ids[1], total: 30 });
    expect(second.files[0].path).toBe(Object.keys(many).sort()[first.files.length]);
  });

  test('fits a large change into pages, and says what it cut', async () => {
    const many = Object.fromEntries(range(150).map((n) => [`notes/${n}.md`, `# Note ${n}\n`]));
    const { pages, call } = await connect([FILES, { ...FILES, ...many, 'long.md': LONG }]);
    const all = await pages('lore_diff', {});
    expect(all.flatMap(({ data }) => data.files.map(({ path }) => path)).sort()).toEqual(
      ['long.md', ...Object.keys(many)].sort(),
    );
    for (const { text } of all) expect(estimateTokens(text)).toBeLessThanOrEqual(8000);
    expect(all[0].data.notices).toEqual([{ code: 'detail-cut', message: expect.stringContaining('long.md') }]);
    const { data } = await call('lore_diff', { path: 'long.md', budget: 100_000 });
    expect([data.notices, data.files[0].patch.includes('Part 299')]).toEqual([undefined, true]);
  });
});

describe('budgets', () => {
  const tokensOf = ({ text, data }) => Math.max(encode(text).length, encode(JSON.stringify(data)).length);

  test.each([
    ['lore_read_source', { path: 'long.md' }, ({ text }) => [text]],
    ['lore_browse', { path: 'long.md' }, ({ headings }) => headings],
    ['lore_query_table', { sql: 'SELECT * FROM log' }, ({ rows }) => rows],
    ['lore_search', { query: 'harbour', limit: 100 }, ({ hits }) => hits],
  ])('the pages of %s fit, and join to the whole', async (name, request, itemsOf) => {
    const log = ['day,note', ...range(900).map((n) => `${n},the vessel left berth ${n} at dawn`)].join('\n');
    const { pages, call } = await connect([{ 'long.md': LONG, 'log.csv': log }]);
    const all = await pages(name, request);
    expect(all.length).toBeGreaterThan(1);
    for (const page of all) expect(tokensOf(page)).toBeLessThanOrEqual(8000);
    for (const { text, data } of all.slice(0, -1)) expect(text).toContain(data.nextCursor);
    const whole = (await call(name, { ...request, budget: 200_000 })).data;
    const joined = (items) => items.map((item) => item.locator?.lineStart ?? item).join('');
    expect(whole.nextCursor).toBeUndefined();
    expect(joined(all.flatMap(({ data }) => itemsOf(data)))).toBe(joined(itemsOf(whole)));
  });

  test('a cursor stays with its build when another is activated', async () => {
    const { call, activate, ids } = await connect([{ 'long.md': LONG }]);
    const { nextCursor } = (await call('lore_read_source', { path: 'long.md' })).data;
    const next = await activate({ 'long.md': '# Gone\n' });
    expect((await call('lore_read_source', { path: 'long.md', cursor: nextCursor })).data.buildId).toBe(ids[0]);
    expect((await call('lore_read_source', { path: 'long.md' })).data.buildId).toBe(next);
  });

  test.each([
    [{}, 8000],
    [{ budget: 1500 }, 1500],
    [{ profile: 'chat' }, 24_000],
    [{ profile: 'chat', budget: 3000 }, 3000],
  ])('context with %j has a budget of %i', async (request, budget) => {
    const { call } = await connect([{ 'long.md': LONG }]);
    const { text, data } = await call('lore_context_for_task', { task: 'harbour rules', ...request });
    expect(data.budget).toBe(budget);
    expect(estimateTokens(text)).toBeLessThanOrEqual(budget);
    expect(tokensOf({ text, data })).toBeLessThanOrEqual(budget);
  });
});
