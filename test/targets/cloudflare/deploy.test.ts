import { describe, expect, test } from 'vitest';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf } from '../../../objects/link.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { checksOf, ordersOf, versionOf } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';
import { deployScenarios, targetWithVersions } from './scenarios.ts';

const withVersions = async (count) => targetWithVersions(await memoryPlatform(), count);
const changesSoFar = ({ platform }) => platform.d1.sqlite.prepare('SELECT total_changes() AS n').get().n;

describe('in memory', () => deployScenarios(memoryPlatform));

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
  test('deletes no pack until the bucket is seen to hold its replacement', async () => {
    const target = await withVersions(2);
    const losing = async (request, send) => (request.method === 'PUT' ? new Response('') : send(request));
    await expect(target.prune({ keep: 0 }, losing)).rejects.toMatchObject({ code: 'LORE_E_OBJECT_DAMAGED' });
    await target.expectServing(target.builds[2], checksOf(2));
  });
});
