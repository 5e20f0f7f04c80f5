import { describe, expect, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf } from '../../../objects/link.ts';
import { issueToken } from '../../../targets/cloudflare/deploy/token.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { checksOf, documentOf, ordersOf, versionOf } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';
import { deployScenarios, dyingAt, FAULTS, isSlotWrite, targetWithVersions } from './scenarios.ts';

const withVersions = async (count) => targetWithVersions(await memoryPlatform(), count);
const changesSoFar = ({ platform }) => platform.d1.sqlite.prepare('SELECT total_changes() AS n').get().n;

describe('in memory', () => deployScenarios(memoryPlatform));

describe('a deploy that is cut short', () => {
  test('sends no pack twice', async () => {
    const target = await withVersions(1);
    const build = await target.store.build(versionOf(2));
    const intercept = async (request, send) =>
      (await isSlotWrite(request)) ? new Response('', { status: 400 }) : send(request);
    await expect(target.deploy(build, { intercept })).rejects.toThrow(/400/);
    expect((await target.state()).lease).toBeUndefined();
    expect((await target.deploy(build)).plan.upload.objects).toBe(0);
  });

  test('holds the lease against others until it runs out, but not against a rollback', async () => {
    const target = await withVersions(2);
    const build = await target.store.build(versionOf(3));
    const die = () => expect(target.deploy(build, dyingAt(5, FAULTS.after))).rejects.toThrow(/did not answer/);
    await die();
    await expect(target.deploy(build, { operation: 'deploy-other' })).rejects.toMatchObject({
      code: 'LORE_E_LOCK_HELD',
    });
    await target.rollBack();
    await target.expectServing(target.builds[1], checksOf(1));
    await die();
    target.platform.d1.sqlite.exec('UPDATE lore_target SET lease_expires = unixepoch()');
    await target.deploy(build, { operation: 'deploy-other' });
    await target.expectServing(build, checksOf(3));
  });
});

describe('calls that arrive twice or late', () => {
  test('a lost reply to every call changes nothing but the number of calls', async () => {
    const target = await withVersions(3);
    const build = await target.store.build(versionOf(4));
    let calls = 0;
    async function intercept(request, send) {
      const response = await send(request);
      return ++calls % 2 && response.ok ? new Response('Bad gateway', { status: 502 }) : response;
    }
    expect((await target.deploy(build, { intercept })).generation).toBe(4);
    await target.expectServing(build, checksOf(4));
  });

  test('replaying every statement of earlier deploys, one by one, harms nothing', async () => {
    const target = await withVersions(3);
    const statements = [];
    async function intercept(request, send) {
      if (request.url.endsWith('/query')) statements.push(...(await request.clone().json()).batch);
      return send(request);
    }
    let build = target.builds[3];
    for (const version of [4, 5, 6, 7]) {
      build = await target.store.build(versionOf(version));
      await target.deploy(build, { intercept });
    }
    const before = await target.state();
    const writes = statements.filter(({ sql }) => /^(?:INSERT|UPDATE|DELETE)/.test(sql));
    const { database } = target.connect();
    for (const statement of writes)
      await database.run([statement]).catch((error) => expect(error.message).toMatch(/no such table|columns/));
    expect([writes.length > 50, database.rowsWritten, await target.state()]).toEqual([true, 0, before]);
    await target.expectServing(build, checksOf(7));
  });
});

describe('the plan', () => {
  test('only reads, and needs no older build at hand', async () => {
    const target = await withVersions(3);
    const [build, before] = [await target.store.build(versionOf(4)), changesSoFar(target)];
    const [byTree, byListing] = [await target.plan(build), await target.plan(build, { holds: () => false })];
    expect([changesSoFar(target), target.platform.r2.objects.size]).toEqual([before, 3]);
    expect(byListing.summary.projection).toEqual(byTree.summary.projection);
    await target.deploy(build, { holds: () => false });
    await target.expectServing(build, checksOf(4));
  });

  test('reads what the slot holds of many files in few calls', async () => {
    const target = await testTarget(await memoryPlatform());
    const buildOf = (version) =>
      target.store.build(
        Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`${at}.md`, `# ${at}\n\nv${version}\n`])),
      );
    for (const version of [1, 2, 3]) await target.deploy(await buildOf(version));
    const connection = target.connect();
    expect((await target.plan(await buildOf(4), { target: connection })).summary.projection.changed).toBe(150);
    expect(connection.client.usage.calls).toBeLessThan(8);
  });

  const tableOf = (width) =>
    [0, 1].map((row) => Array.from({ length: width }, (_, at) => (row ? at : `c${at}`)).join()).join('\n');

  test.each([
    ['columns', { 'wide.csv': tableOf(100) }, /wide\.csv has 100 columns/],
    ['row-size', { 'cell.csv': `id,text\n1,${'\u2014'.repeat(700_000)}\n2,b\n` }, /cell\.csv needs a row of/],
    ['daily-writes', { 'orders.csv': ordersOf(50) }, /after 99990 today, and the free plan allows 100000/],
  ])('names a breach of %s before anything changes', async (limit, files, message) => {
    const target = await testTarget(await memoryPlatform(), { tier: 'free' });
    if (limit === 'daily-writes')
      target.platform.d1.sqlite.exec('UPDATE lore_target SET written = 99990, written_on = date()');
    const [build, before] = [await target.store.build(files), changesSoFar(target)];
    expect((await target.plan(build)).summary.breaches[0].limit).toBe(limit);
    await expect(target.deploy(build)).rejects.toMatchObject({
      code: 'LORE_E_LIMIT_EXCEEDED',
      message: expect.stringMatching(message),
    });
    expect([changesSoFar(target), target.platform.r2.objects.size]).toEqual([before, 0]);
  });

  test('names a database that would outgrow the plan', async () => {
    const target = await testTarget(await memoryPlatform(), { tier: 'free' });
    const nearlyFull = async (request, send) =>
      new Response((await (await send(request)).text()).replace(/"size_after":\d+/g, '"size_after":499999000'));
    const { summary } = await target.plan(await target.store.build(versionOf(1)), {
      target: target.connect(nearlyFull),
    });
    expect(summary.breaches.map(({ limit }) => limit)).toEqual(['database-size']);
  });

  test('lets through the widest table that fits, and a build with nothing in it', async () => {
    const target = await testTarget(await memoryPlatform());
    const build = await target.store.build({ 'wide.csv': tableOf(99) });
    await target.deploy(build);
    await target.expectServing(build, { sql: ['SELECT * FROM wide'] });
    expect((await target.deploy(await target.store.build({}))).verification.search).toBe('skipped');
  });
});

describe('verification', () => {
  test("runs the project's tests on the candidate, which no request can reach", async () => {
    const target = await withVersions(2);
    const build = await target.store.build(versionOf(3));
    async function tests(candidate) {
      expect((await candidate.search({ query: 'edition3' })).hits[0].text).toContain('edition3');
      expect((await target.call('/v1/search', { query: 'edition3' })).body.hits[0].text).toContain('edition2');
      expect((await target.call('/v1/search', { query: 'edition3', build: buildIdOf(build) })).status).toBe(404);
      throw new LoreError('LORE_E_TESTS_FAILED', 'It fails.', 'Correct it.');
    }
    await expect(target.deploy(build, { tests })).rejects.toThrow('It fails.');
    await target.expectServing(target.builds[2], checksOf(2));
    await expect(target.rollBack(build.id)).rejects.toMatchObject({ code: 'LORE_E_UNKNOWN_REVISION' });
    expect(await target.rollBack()).toMatchObject({ materialised: false });
  });

  test('finds an idle slot that lost rows, and the next deploy makes it again', async () => {
    const target = await withVersions(3);
    const [idle] = (await target.state()).slots;
    target.platform.d1.sqlite.exec(`DELETE FROM lore_s${idle.id}_documents WHERE path = 'stable.md'`);
    const build = await target.store.build(versionOf(4));
    await expect(target.deploy(build)).rejects.toMatchObject({ code: 'LORE_E_PROJECTION_INVALID' });
    expect((await target.deploy(build)).plan.projection.slot).toBe('new');
    await target.expectServing(build, checksOf(4));
  });

  test('finds a lost pack, which stops a rollback too, and a repair mends it', async () => {
    const target = await withVersions(2);
    const { objects } = target.platform.r2;
    objects.delete([...objects.keys()][0]);
    const build = await target.store.build(versionOf(3));
    await expect(target.rollBack()).rejects.toMatchObject({ code: 'LORE_E_OBJECT_DAMAGED' });
    await expect(target.deploy(build)).rejects.toMatchObject({ code: 'LORE_E_OBJECT_DAMAGED' });
    expect((await target.state()).stack[0]).toBe(target.builds[2].id);
    await target.deploy(target.builds[2], { repair: true });
    await target.prune({ keep: 0 });
    await target.expectServing(target.builds[2], checksOf(2));
    expect((await target.state()).slots).toHaveLength(1);
    await target.deploy(target.builds[1]);
    await target.expectServing(target.builds[1], checksOf(1));
  });

  test('says so when the endpoint does not confirm the build', async () => {
    const platform = await memoryPlatform();
    const target = await testTarget(Object.assign(platform, { fetch: async () => new Response('', { status: 522 }) }));
    await expect(target.deploy(await target.store.build(versionOf(1)))).rejects.toThrow(
      /is active, but .* answered 522/,
    );
  });
});

describe('prune', () => {
  test('keeps the active build and five more, all whole', async () => {
    const target = await withVersions(8);
    const { dropped, objectsRemoved } = await target.prune({});
    expect([dropped, objectsRemoved > 0]).toEqual([[2, 1].map((version) => buildIdOf(target.builds[version])), true]);
    await target.expectServing(target.builds[8], checksOf(8));
    await target.rollBack('active~5');
    await target.expectServing(target.builds[3], checksOf(3));
    await expect(target.rollBack()).rejects.toMatchObject({ code: 'LORE_E_UNKNOWN_REVISION' });
    expect(await target.prune({})).toMatchObject({ dropped: [], objectsRemoved: 0, packsRemoved: 0 });
  });
});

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

  test('keeps a cold request far below 50 queries and 50 reads', async () => {
    const target = await testTarget(await memoryPlatform());
    const files = Array.from({ length: 100 }, (_, at) => [`docs/${at}.md`, documentOf(at, at === 0 ? 1000 : 5)]);
    await target.deploy(await target.store.build(Object.fromEntries(files)));
    const { platform } = target;
    const requests = [
      ['/v1/search', { query: 'bababa kulame zuzuzx', limit: 200 }],
      ['/v1/context', { task: 'bababa kulame' }],
      ['/v1/sources/docs/0.md'],
      ['/v1/sources'],
    ];
    for (const [path, body] of requests) {
      await platform.change(platform.inventory);
      [platform.d1.queries, platform.r2.reads] = [0, 0];
      expect((await target.call(path, body)).status).toBe(200);
      expect(Math.max(platform.d1.queries, platform.r2.reads), path).toBeLessThan(25);
    }
  });

  test('does not claim a capability that it lacks', async () => {
    const target = await testTarget(await memoryPlatform());
    const build = await target.store.objects.read(await target.store.build({ 'a.md': '# A\n' }));
    await target.deploy(
      target.store.writer.write({ ...build, capabilities: [...build.capabilities, 'semantic-search'] }),
    );
    expect((await target.call('/v1/build')).body.capabilities).toEqual(build.capabilities);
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
