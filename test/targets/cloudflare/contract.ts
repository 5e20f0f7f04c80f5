import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { documentOf, ordersOf } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';
import { memoryApp } from '../../support/memory-host.ts';

const FILES = {
  'refunds.md':
    '---\nowner: billing\n---\n# Refunds\n\n## Deadline\n\nA refund takes fourteen days.\n\n## Fees\n\nNone.\n',
  'docs/Größe & 名前.md': '# Größe\n\n返金は十四日かかります。 Straße, C++ and "quotes".\n',
  'docs/long.md': documentOf(1, 200),
  'orders.csv': ordersOf(1200),
  'odd.csv': 'text,flag,day,share\n"it\'s ""x"", y",true,2026-01-02,0.1\n,false,2026-03-04,1e-7\n',
};

export const openLocal = async (files) => {
  const app = await memoryApp([files], { pastBuilds: false });
  return { ...app, buildId: app.ids[0] };
};

export const openWorker = (openPlatform) => async (files) => {
  const target = await testTarget(await openPlatform());
  const { plan } = await target.deploy(await target.store.build(files));
  function fetch(input, init) {
    const request = new Request(input, init);
    request.headers.set('authorization', `Bearer ${target.token}`);
    return target.platform.fetch(request);
  }
  return { buildId: plan.buildId, call: target.call, url: target.platform.url, fetch };
};

/** What every target must answer. `open(files)` serves a build of them. */
export function runtimeContract(open) {
  test('searches, reads, browses and assembles context, with citations', async () => {
    const { call, buildId } = await open(FILES);
    const get = async (path, body) => {
      const reply = await call(path, body);
      expect([reply.status, reply.body.buildId], path).toEqual([200, buildId]);
      return reply.body;
    };
    const [hit] = (await get('/v1/search', { query: 'refund deadline' })).hits;
    expect(hit.locator).toMatchObject({
      relativePath: 'refunds.md',
      headingPath: ['Refunds', 'Deadline'],
      lineStart: 6,
    });
    const pathsOf = async (request) => (await get('/v1/search', request)).hits.map((each) => each.locator.relativePath);
    expect(await pathsOf({ query: '返金' })).toEqual(['docs/Größe & 名前.md']);
    expect(await pathsOf({ query: 'fees', filters: { fields: { owner: 'billing' } } })).toEqual(['refunds.md']);
    expect(await pathsOf({ query: 'fees', filters: { paths: ['docs/**'] } })).toEqual([]);
    expect(await pathsOf({ query: 'item7' })).toContain('orders.csv');
    expect((await get('/v1/search', { query: 'fourten' })).suggestion).toBe('fourteen');

    for (const path of ['docs/Größe & 名前.md', 'refunds.md']) {
      expect((await get(`/v1/sources/${encodeURIComponent(path)}`)).text).toBe(FILES[path]);
    }
    expect(JSON.stringify(await get('/v1/browse?path=docs'))).toContain('long.md');
    const bundle = await get('/v1/context', { task: 'How long does a refund take?', budget: 2000 });
    expect(bundle.selected[0].text).toContain('fourteen days');

    expect((await call('/v1/sources/nothing.md')).status).toBe(404);
    expect((await call('/v1/search', { query: 1 })).status).toBe(400);
    expect((await call('/v1/search', { query: 'refund', build: 'active~1' })).body.error.code).toBe(
      'LORE_E_UNKNOWN_REVISION',
    );
  });

  test('runs guarded SQL', async () => {
    const { call } = await open(FILES);
    const query = async (sql, more) => (await call('/v1/query', { sql, ...more })).body;
    expect((await call('/v1/tables')).body.tables.map(({ sqlName }) => sqlName)).toEqual(['odd', 'orders']);
    expect((await call('/v1/tables/orders')).body.rowCount).toBe(1200);
    expect((await query('SELECT * FROM odd')).rows).toEqual([
      ['it\'s "x", y', 1, '2026-01-02', 0.1],
      [null, 0, '2026-03-04', 1e-7],
    ]);
    expect(
      await query(
        'SELECT a.id, b.id, a.id + 1, 7 AS "1" FROM orders a JOIN orders b USING (id) ORDER BY a.id DESC LIMIT 2 -- end',
      ),
    ).toMatchObject({
      columns: ['id', 'id', 'a.id + 1', '1'],
      rows: [
        [1200, 1200, 1201, 7],
        [1199, 1199, 1200, 7],
      ],
    });
    const windowed =
      'WITH t AS (SELECT name, sum(total) AS s FROM orders GROUP BY 1) SELECT rank() OVER (ORDER BY s) FROM t';
    expect((await query(windowed)).rows).toHaveLength(50);
    expect((await query("SELECT 9007199254740993, -9e999, x'00ff'")).rows).toEqual([
      ['9007199254740993', '-Infinity', '00ff'],
    ]);
    expect(await query('SELECT id FROM orders WHERE id < 0')).toMatchObject({ columns: ['id'], rows: [] });
    expect(await query('SELECT * FROM orders')).toMatchObject({ truncated: true, truncatedBy: 'rows' });
    const wide = await query("SELECT printf('%.90000c', 'x') FROM orders LIMIT 200");
    expect([wide.truncatedBy, wide.rows.length]).toEqual(['bytes', 44]);

    const codeOf = async (sql) => (await query(sql)).error?.code;
    for (const sql of [
      'DELETE FROM orders',
      'SELECT 1; DROP TABLE lore_target',
      'SELECT * FROM main.lore_target',
      "SELECT * FROM pragma_table_info('x')",
    ]) {
      expect(await codeOf(sql), sql).toBe('LORE_E_SQL_REFUSED');
    }
    for (const table of ['sqlite_master', 'lore_target', 'lore_s1_cells_1']) {
      expect(await codeOf(`SELECT (SELECT count(*) FROM ${table})`), table).toBe('LORE_E_NOT_FOUND');
    }
    expect((await query('SELECT nope FROM orders')).error).toMatchObject({
      code: 'LORE_E_SQL_INVALID',
      message: 'The query failed: no such column: nope.',
    });
  });

  test.each([{ pin: '2026-07-28' }, undefined])('speaks MCP, negotiating %j', async (mode) => {
    const { url, fetch, buildId } = await open(FILES);
    const client = new Client({ name: 'test', version: '1' }, mode && { versionNegotiation: { mode } });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { fetch }));
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(tools.map(() => true));
    const found = await client.callTool({ name: 'lore_search', arguments: { query: 'refund deadline' } });
    expect(found.structuredContent.buildId).toBe(buildId);
    expect(found.content[0].text).toContain('fourteen days');
    const counted = await client.callTool({
      name: 'lore_query_table',
      arguments: { sql: 'SELECT count(*) FROM orders' },
    });
    expect(counted.structuredContent.rows).toEqual([[1200]]);
  });
}
