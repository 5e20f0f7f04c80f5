import { describe, expect, test } from 'vitest';
import { buildIdOf } from '../../../objects/link.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { checksOf, versionOf } from '../../support/cloudflare/projects.ts';
import { dyingAt, FAULTS, faultScenarios, isSlotWrite, targetWithVersions } from './scenarios.ts';

const withVersions = async (count) => targetWithVersions(await memoryPlatform(), count);

describe('a deploy that is cut short', () => {
  faultScenarios(memoryPlatform, ['halfway']);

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

  test.each([
    ['a new slot', 1],
    ['a patched slot', 3],
  ])('after any statement for %s, lets any other build follow', async (_, count) => {
    const target = await withVersions(count);
    const builds = [];
    for (const version of [1, 7]) builds[version] = await target.store.build(versionOf(version));
    const [cut, { sqlite }] = [await target.store.build(versionOf(9)), target.platform.d1];
    const start = sqlite.serialize();
    for (let [length, isWhole] = [2, false]; !isWhole; length++) {
      sqlite.deserialize(start);
      let isDead = false;
      async function intercept(request, send) {
        if (!isDead && !(await isSlotWrite(request))) return send(request);
        const { batch } = isDead ? {} : await request.clone().json();
        if (batch) await send(new Request(request, { body: JSON.stringify({ batch: batch.slice(0, length) }) }));
        [isDead, isWhole] = [true, isWhole || length === batch?.length];
        throw new TypeError('fetch failed');
      }
      await expect(target.deploy(cut, { intercept })).rejects.toMatchObject({ code: 'LORE_E_REMOTE' });
      // Version 1 is what the patched slot held before.
      const version = count === 3 && length % 2 ? 1 : 7;
      const { plan } = await target.deploy(builds[version]);
      if (count === 3) expect(plan.projection.slot, `statement ${length}`).not.toBe('new');
      await target.expectServing(builds[version], checksOf(version));
      expect((await target.state()).tables.filter(({ name }) => name.includes('_cells_'))).toHaveLength(
        2 * Math.min(3, count + 1),
      );
    }
  });

  test('a deploy whose lease was taken stops, at whichever call that happens', async () => {
    const target = await withVersions(3);
    for (let at = 1, version = 4; at < 24; at += 2, version += 2) {
      const [slow, quick] = [
        await target.store.build(versionOf(version)),
        await target.store.build(versionOf(version + 1)),
      ];
      let calls = 0;
      async function intercept(request, send) {
        if (++calls === at + 1) await target.deploy(quick);
        return send(request);
      }
      const outcome = await target.deploy(slow, { intercept }).catch((error) => error);
      if (calls <= at) continue;
      expect(outcome, `call ${at}`).toMatchObject({ code: 'LORE_E_REF_CONFLICT' });
      await target.expectServing(quick, checksOf(version + 1));
    }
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

describe('a prune', () => {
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

  test.each(['after', 'halfway'])(
    'cut short at any call (%s), leaves what is listed whole, and finishes next time',
    async (name) => {
      for (let at = 5, isDone = false; !isDone; at++) {
        const target = await withVersions(3);
        isDone = await target.prune({ keep: 1 }, dyingAt(at, FAULTS[name]).intercept).then(
          () => true,
          () => false,
        );
        target.platform.d1.sqlite.exec('UPDATE lore_target SET lease_expires = 0');
        await target.expectServing(target.builds[3], { queries: checksOf(3).queries });
        await target.prune({ keep: 1 });
        const listed = target.platform.d1.sqlite.prepare('SELECT key FROM lore_packs').all();
        expect(listed.map(({ key }) => key).sort()).toEqual([...target.platform.r2.objects.keys()].sort());
        await target.deploy(target.builds[1]);
        expect((await target.call('/v1/sources/news/1.md')).body.text).toBe(versionOf(1)['news/1.md']);
      }
    },
  );
});
