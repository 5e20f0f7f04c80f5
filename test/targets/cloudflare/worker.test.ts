import { describe, expect, test } from 'vitest';
import { issueToken } from '../../../targets/cloudflare/deploy/token.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { versionOf } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';
import { targetWithVersions } from './scenarios.ts';

const withVersions = async (count) => targetWithVersions(await memoryPlatform(), count);

const FILE = { sha256: '0'.repeat(64), bytes: 1 };
const PROFILE = {
  ...{ modelId: 'model', revision: 'local', weights: FILE, config: FILE, tokenizer: FILE, tokenizerConfig: FILE },
  ...{ precision: 'q8', pooling: 'mean', normalized: true, dimensions: 4, valueType: 'int8', window: 16, recipe: 1 },
};

describe('the Worker', () => {
  test('answers only with the token, of which only the hash is stored', async () => {
    const target = await withVersions(1);
    const statusWith = async (token) =>
      (await target.call('/v1/build', undefined, { authorization: `Bearer ${token}` })).status;
    const stored = target.platform.d1.sqlite.prepare('SELECT * FROM lore_target').get();
    expect(JSON.stringify(stored)).not.toContain(target.token);
    expect([await statusWith(target.token), await statusWith(stored.token_hash), await statusWith('null')]).toEqual([
      200, 401, 401,
    ]);
    expect((await target.call('/mcp', {}, {})).status).toBe(401);
    expect((await target.call('/health', undefined, {})).body).toEqual({ status: 'ok' });
    const token = await issueToken(target.connect().database);
    expect([await statusWith(target.token), await statusWith(token)]).toEqual([401, 200]);
  });

  test('says when nothing is deployed, and refuses SQL that could run away', async () => {
    const target = await testTarget(await memoryPlatform());
    expect(await target.call('/v1/search', { query: 'a' })).toMatchObject({
      status: 503,
      body: { error: { code: 'LORE_E_NO_BUILD' } },
    });
    await target.deploy(await target.store.build(versionOf(1)));
    for (const sql of [
      'WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT count(*) FROM n',
      'SELECT count(*) FROM orders a, orders b, orders c',
    ]) {
      expect((await target.call('/v1/query', { sql })).body.error.code).toBe('LORE_E_SQL_REFUSED');
    }
  });

  test('claims no semantic search, and says with each answer that it fell back', async () => {
    const target = await testTarget(await memoryPlatform());
    const build = await target.store.objects.read(await target.store.build({ 'a.md': '# Refunds\n\nSoon.\n' }));
    const capabilities = [...build.capabilities, 'semantic-search'];
    await target.deploy(
      target.store.writer.write({ ...build, capabilities, settings: { ...build.settings, semantic: PROFILE } }),
    );
    expect((await target.call('/v1/build')).body.capabilities).toEqual(build.capabilities);
    const outcomeOf = async (path, request) => {
      const { mode, notices = [] } = (await target.call(path, request)).body;
      return [mode, ...notices.map(({ code }) => code)];
    };
    const fellBack = ['lexical', 'semantic-unavailable'];
    expect(await outcomeOf('/v1/search', { query: 'refunds' })).toEqual(fellBack);
    expect(await outcomeOf('/v1/search', { query: 'refunds', mode: 'semantic' })).toEqual(fellBack);
    expect(await outcomeOf('/v1/context', { task: 'refunds' })).toEqual(fellBack);
    expect(await outcomeOf('/v1/search', { query: 'refunds', mode: 'lexical' })).toEqual(['lexical']);
  });

  test("tells a client of D1's own faults, and does not take a query's for one", async () => {
    const target = await withVersions(1);
    const { d1 } = target.platform;
    const query = async (sql) => (await target.call('/v1/query', { sql })).body.error.code;
    const failing = (message) => () => Promise.reject(new Error(`D1_ERROR: ${message}`));
    expect(await query('SELECT overloaded FROM orders')).toBe('LORE_E_SQL_INVALID');
    const { prepare } = d1;
    d1.prepare = (sql) => ({ ...prepare(sql), raw: failing('D1 DB exceeded its CPU time limit and was reset.') });
    expect(await query('SELECT * FROM orders')).toBe('LORE_E_SQL_TIMEOUT');
    d1.batch = failing("Your account has exceeded D1's free tier daily row read limit.");
    expect(await target.call('/v1/search', { query: 'a' })).toMatchObject({
      status: 503,
      body: { error: { code: 'LORE_E_REMOTE', remediation: expect.stringContaining('Paid') } },
    });
  });

  test('reports a damaged pack, and never serves it', async () => {
    const target = await withVersions(1);
    for (const bytes of target.platform.r2.objects.values()) bytes[40] ^= 1;
    await target.platform.change(target.platform.inventory);
    expect((await target.call('/v1/search', { query: 'edition1' })).body.error.code).toBe('LORE_E_OBJECT_DAMAGED');
  });

  test('and the commands refuse a target of a newer format', async () => {
    const target = await withVersions(1);
    target.platform.d1.sqlite.exec('UPDATE lore_target SET format = 2');
    expect((await target.call('/v1/build')).body.error.code).toBe('LORE_E_FORMAT_UNSUPPORTED');
    await expect(target.deploy(target.builds[1])).rejects.toMatchObject({ code: 'LORE_E_FORMAT_UNSUPPORTED' });
  });
});
