import { hash } from 'node:crypto';
import { Hono } from 'hono';
import { describe, expect, test, vi } from 'vitest';
import { buildIdOf } from '../../../objects/link.ts';
import { MAX_REQUEST_BYTES } from '../../../runtime/rest/app.ts';
import { tokenVerifier } from '../../../runtime/rest/guards.ts';
import { memoryApp } from '../../support/memory-host.ts';

const OLD = { 'docs/refunds.md': '# Refunds\n\nWithin 14 days.\n' };
const NEW = {
  'docs/refunds.md': '# Refunds\n\nWithin 30 days.\n\n## Gifts\n\nStore credit only.\n',
  'docs/100% ü #1?.md': '# Odd\n',
  'docs/a%20b.md': '# Escaped\n',
};
const PRICES = { 'prices.csv': 'item,price\nteapot,12\nkettle,30\n' };

describe('routes', () => {
  test('every answer names its build and source state', async () => {
    const { call, ids } = await memoryApp([OLD, NEW]);
    for (const [path, body] of [
      ['/health'],
      ['/v1/build'],
      ['/v1/builds'],
      ['/v1/sources'],
      ['/v1/browse'],
      ['/v1/diff?from=active~1&to=active&patch'],
      ['/v1/sources/docs/refunds.md'],
      ['/v1/search', { query: 'refunds' }],
      ['/v1/context', { task: 'refunds' }],
    ]) {
      expect(await call(path, body), path).toMatchObject({
        status: 200,
        body: { buildId: ids[1], sourceState: 'clean' },
      });
    }
  });

  test('tables are listed, described and queried', async () => {
    const { call } = await memoryApp([PRICES]);
    const [{ id }] = (await call('/v1/tables')).body.tables;
    expect((await call(`/v1/tables/${id}`)).body.rowCount).toBe(2);
    const sql = 'SELECT sum(price) FROM prices';
    for (const path of [`/v1/tables/${id}/query`, '/v1/query'])
      expect((await call(path, { sql })).body.rows).toEqual([[42]]);
    expect((await call('/v1/tables/absent/query', { sql })).status).toBe(404);
    expect((await call('/v1/query', { sql: 'DROP TABLE prices' })).status).toBe(400);
  });

  test('a path may be escaped whole or step by step', async () => {
    const { call } = await memoryApp([NEW]);
    for (const path of Object.keys(NEW)) {
      for (const escaped of [encodeURIComponent(path), path.split('/').map(encodeURIComponent).join('/')]) {
        expect((await call(`/v1/sources/${escaped}`)).body.text).toBe(NEW[path]);
      }
    }
  });

  test.each([
    ['lines=3', 'Within 30 days.\n'],
    ['lines=5-', '## Gifts\n\nStore credit only.\n'],
    ['lines=1-3', '# Refunds\n\nWithin 30 days.\n'],
    ['heading=Refunds&heading=Gifts', '## Gifts\n\nStore credit only.\n'],
  ])('a source is read by %s', async (query, text) => {
    const { call } = await memoryApp([NEW]);
    expect((await call(`/v1/sources/docs/refunds.md?${query}`)).body.text).toBe(text);
  });

  test('browse lists a folder in windows, and outlines a document', async () => {
    const { call } = await memoryApp([NEW]);
    expect((await call('/v1/browse')).body.entries).toEqual([{ path: 'docs', kind: 'folder' }]);
    const { body } = await call('/v1/browse?recursive&offset=1&limit=1');
    expect(body).toMatchObject({ total: 3, nextOffset: 2, entries: [{ path: 'docs/a%20b.md', title: 'Escaped' }] });
    const { headings } = (await call('/v1/browse?path=docs/refunds.md')).body;
    expect(headings.map(({ title }) => title)).toEqual(['Refunds', 'Gifts']);
  });

  test.each([
    ['/v1/search', '{"query":', 400, /not JSON/],
    ['/v1/search', '[]', 400, /not an object/],
    ['/v1/search', { query: 'a', limit: 201 }, 400, /`limit` must be at most 200/],
    ['/v1/search', { query: 'a', lmit: 1 }, 400, /no field named lmit/],
    ['/v1/search', undefined, 405, /does not take GET/],
    ['/v1/search', { query: 'x'.repeat(MAX_REQUEST_BYTES) }, 413, /over 1048576 bytes/],
    ['/v1/sources/docs/refunds.md?page=two', undefined, 400, /`page` must be/],
    ['/v1/sources/docs/refunds.md?lines=x', undefined, 400, /not a range/],
    ['/v1/sources/..%2Flore.yaml', undefined, 404, /no source/],
    ['/v1/nothing', undefined, 404, /no route/],
  ])('a bad request to %s is explained (%#)', async (path, body, status, message) => {
    const { call } = await memoryApp([NEW]);
    const error = { code: expect.stringMatching(/^LORE_E_/), message: expect.stringMatching(message) };
    expect(await call(path, body)).toMatchObject({ status, body: { error } });
  });

  test('an unexpected error goes to the log, and not to the client', async () => {
    const log = vi.fn();
    const routes = new Hono().get('/extra', () => Promise.reject(new Error('private words')));
    const { status, body } = await (await memoryApp([OLD], { routes, log })).call('/extra');
    expect([status, body.error.code]).toEqual([500, 'LORE_E_INTERNAL']);
    expect(JSON.stringify(body)).not.toContain('private words');
    expect(log).toHaveBeenCalledWith(new Error('private words'));
  });
});

describe('past builds', () => {
  test('are named by ID, prefix, tag or depth', async () => {
    const { call, ids } = await memoryApp([OLD, NEW]);
    for (const build of [ids[0], ids[0].slice(5, 13), 'v1', 'active~1']) {
      const { body } = await call('/v1/search', { query: 'days', build });
      expect(body).toMatchObject({ buildId: ids[0], hits: [{ text: OLD['docs/refunds.md'] }] });
    }
  });

  test('a build that was never active is not served', async () => {
    const { call, store } = await memoryApp([OLD]);
    const { status, body } = await call(`/v1/build?build=${buildIdOf(await store.build(NEW))}`);
    expect([status, body.error.code]).toEqual([404, 'LORE_E_UNKNOWN_REVISION']);
  });

  test('without the opt-in they are neither served nor listed', async () => {
    const { call, ids } = await memoryApp([OLD, NEW], { pastBuilds: false });
    for (const build of [ids[0], 'v1', 'active~1']) expect((await call(`/v1/build?build=${build}`)).status).toBe(404);
    for (const path of ['/v1/diff', `/v1/diff?from=${ids[0]}`]) expect((await call(path)).status).toBe(404);
    for (const path of ['/v1/builds', `/v1/build?build=${ids[1]}`]) {
      const { status, body } = await call(path);
      expect([status, JSON.stringify(body).includes(ids[0])]).toEqual([200, false]);
    }
  });
});

describe('guards', () => {
  test.each([
    [{ host: 'localhost:43110' }, 200],
    [{ host: '[::1]:43110' }, 200],
    [{ origin: 'http://localhost:43110' }, 200],
    [{ host: 'rebound.example:43110' }, 403],
    [{ host: '127.0.0.1.example' }, 403],
    [{ host: 'rebound.example:43110', origin: 'http://rebound.example:43110' }, 403],
    [{ origin: 'https://site.example' }, 403],
    [{ origin: 'http://127.0.0.1:3000' }, 403],
    [{ origin: 'null' }, 403],
  ])('on loopback, %j gets %i', async (headers, status) => {
    const { call } = await memoryApp([OLD]);
    expect((await call('/v1/build', undefined, headers)).status).toBe(status);
    expect((await call('/mcp', {}, headers)).status === 403).toBe(status === 403);
  });

  test('with a token, only a bare /health is open', async () => {
    const routes = new Hono().get('/extra', (context) => context.json({}));
    const verifyToken = tokenVerifier(hash('sha256', 'sesame'));
    const { call } = await memoryApp([OLD], { loopback: false, verifyToken, routes });
    for (const path of ['/v1/build', '/v1/openapi.json', '/mcp', '/extra', '/health/../v1/build']) {
      for (const headers of [{}, { authorization: 'Bearer wrong' }, { authorization: 'sesame' }]) {
        const reply = await call(path, undefined, headers);
        expect([reply.status, reply.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
      }
    }
    expect((await call('/health')).body).toEqual({ status: 'ok' });
    expect((await call('/v1/build', undefined, { authorization: 'bearer sesame', host: 'lore.example' })).status).toBe(
      200,
    );
  });
});
