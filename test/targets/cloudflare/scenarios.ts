import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildIdOf } from '../../../objects/link.ts';
import { provision, surveyAccount } from '../../../targets/cloudflare/deploy/provision.ts';
import { checksOf, documentOf, versionOf, wordsFrom } from '../../support/cloudflare/projects.ts';
import { testTarget } from '../../support/cloudflare/test-target.ts';

const isActivation = async (request) => (await request.clone().text()).includes('probe_expires');

/** The ways in which a call can fail. A batch may not be atomic, so one of them runs half of it. */
export const FAULTS = {
  before: async () => {},
  after: (request, send) => send(request),
  async halfway(request, send) {
    const { batch } = await request
      .clone()
      .json()
      .catch(() => ({}));
    const body = batch && JSON.stringify({ batch: batch.slice(0, Math.ceil(batch.length / 2)) });
    if (body) await send(new Request(request, { body }));
  },
};

/** The connection dies at call number `at`, and stays dead, as it would for a process that was killed. */
export function dyingAt(at, fault) {
  const outcome = { calls: 0, activated: false };
  async function intercept(request, send) {
    outcome.calls++;
    const takesEffect = outcome.calls < at || (outcome.calls === at && fault !== FAULTS.before);
    if (takesEffect && (await isActivation(request))) outcome.activated = true;
    if (outcome.calls < at) return send(request);
    if (outcome.calls === at) await fault(request, send);
    throw new TypeError('fetch failed');
  }
  return { outcome, intercept };
}

/** A target that has had versions 1 to `count` deployed. `builds[n]` is version n. */
export async function targetWithVersions(platform, count) {
  const target = await testTarget(platform);
  const builds = [];
  for (let version = 1; version <= count; version++) {
    builds[version] = await target.store.build(versionOf(version));
    await target.deploy(builds[version]);
  }
  return { ...target, builds };
}

/** What must hold on any platform. */
export function deployScenarios(openPlatform) {
  test('a deploy patches the idle slot, and a rollback moves only the pointer', async () => {
    const target = await targetWithVersions(await openPlatform(), 3);
    await target.expectServing(target.builds[3], checksOf(3));
    const fourth = await target.store.build(versionOf(4));
    const { plan, verification, calls, rowsWritten, bytesSent } = await target.deploy(fourth);
    expect(plan.projection).toMatchObject({ slot: 'patched', added: 2, changed: 2, removed: 2, reused: 1 });
    expect(verification).toEqual({ search: 'passed', sourceRead: 'passed', tableQuery: 'passed', tests: 'skipped' });
    expect(Math.abs(plan.rowsWritten - rowsWritten)).toBeLessThan(15);
    expect(Math.abs(plan.apiCalls - calls)).toBeLessThan(5);
    expect(Math.abs(plan.upload.bytes - bytesSent)).toBeLessThan(15_000);
    await target.expectServing(fourth, checksOf(4));

    const writes = [];
    const result = await target.rollBack(undefined, async (request, send) => {
      const { batch = [] } = request.method === 'POST' ? await request.clone().json() : {};
      writes.push(
        ...batch.filter(({ sql }) => !sql.startsWith('SELECT')),
        ...(/PUT|DELETE/.test(request.method) ? [request] : []),
      );
      return send(request);
    });
    expect(result).toMatchObject({ buildId: buildIdOf(target.builds[3]), materialised: false });
    expect(writes.map(({ sql }) => sql.slice(0, 18))).toEqual(['UPDATE lore_target']);
    await target.expectServing(target.builds[3], checksOf(3));

    await target.rollBack();
    expect(await target.rollBack()).toMatchObject({ materialised: true });
    await target.expectServing(target.builds[1], checksOf(1));
    await expect(target.rollBack()).rejects.toMatchObject({ code: 'LORE_E_UNKNOWN_REVISION' });
    expect((await target.state()).slots).toHaveLength(3);
  });

  test('serves the builds below the active one only by opt-in, and never a candidate', async () => {
    const target = await targetWithVersions(await openPlatform(), 4);
    const candidate = await target.store.build(versionOf(5));
    const withoutActivation = async (request, send) =>
      (await isActivation(request)) ? new Response('', { status: 400 }) : send(request);
    await expect(target.deploy(candidate, { intercept: withoutActivation })).rejects.toThrow(/400/);
    async function setPastBuilds(pastBuilds) {
      const settings = { project: 'test', script: '', onSubdomain: false, pastBuilds };
      const survey = await surveyAccount(target.client(), target.names, 'test');
      return (await provision(target.client(), survey, settings)).pastBuilds;
    }
    const search = async (build) => (await target.call('/v1/search', { query: 'guide release', build })).body;
    expect((await search('active~1')).error.message).toMatch(/No build that is served/);
    expect((await target.call('/v1/builds')).body.builds).toHaveLength(1);

    expect([await setPastBuilds(true), await setPastBuilds(undefined)]).toEqual([true, true]);
    expect((await target.call('/v1/builds')).body.builds).toHaveLength(4);
    expect((await search('active~1')).hits[0].text).toContain('edition3');
    expect((await search('active')).hits[0].text).toContain('edition4');
    const prices = await target.call('/v1/query', { sql: 'SELECT max(price) FROM "prices-3.csv"', build: 'active~1' });
    expect(prices.body.rows).toEqual([[3]]);
    expect((await target.call('/v1/diff')).body.files.map(({ path }) => path)).toContain('news/4.md');
    expect((await target.call('/v1/sources/guide.md?build=active~3')).body.text).toContain('edition1');
    expect((await search('active~3')).error.message).toMatch(/keeps no index/);
    expect((await search(candidate.id)).error.code).toBe('LORE_E_UNKNOWN_REVISION');

    await setPastBuilds(false);
    expect((await target.call('/v1/diff')).status).toBe(404);
    expect(await setPastBuilds(true)).toBe(true);
  });

  test('of two deploys at once, one wins whole and the other changes nothing', async () => {
    const target = await targetWithVersions(await openPlatform(), 3);
    const builds = [await target.store.build(versionOf(4)), await target.store.build(versionOf(5))];
    const outcomes = await Promise.allSettled(
      builds.map((build, at) => target.deploy(build, { operation: `deploy-${at}` })),
    );
    const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
    expect(outcomes[1 - winner].reason.code).toMatch(/LORE_E_(?:REF_CONFLICT|LOCK_HELD)/);
    await target.expectServing(builds[winner], checksOf(4 + winner));
    expect((await target.state()).stack[1]).toBe(target.builds[3].id);
  });

  test('a purge leaves no trace of a file in the bucket or the database', async () => {
    const target = await testTarget(await openPlatform());
    await target.deploy(
      await target.store.build({
        ...versionOf(1),
        'private/pay.md': '# Pay\n\nzebrasalary\n',
        'private/pay.csv': 'who,pay\nzebraperson,1\n',
      }),
    );
    await expect(target.prune({ containing: 'private' })).rejects.toThrow(/active build/);
    const builds = [];
    for (const version of [2, 3, 4]) {
      builds.push(await target.store.build(versionOf(version)));
      await target.deploy(builds.at(-1));
    }
    expect((await target.prune({ containing: './private/pay.md' })).dropped).toHaveLength(1);

    const { database, bucket } = target.connect();
    const { tables } = await target.state();
    const stored = tables.filter(({ name }) => /^lore_/.test(name) && !/_(?:terms|counts|instances)$/.test(name));
    const rows = await database.read(
      stored.map(({ name }) => ({
        sql: name.endsWith('_data') ? `SELECT hex(block) FROM ${name}` : `SELECT * FROM ${name}`,
      })),
    );
    expect(JSON.stringify(rows)).not.toMatch(new RegExp(`zebra|private|${Buffer.from('ebra').toString('hex')}`, 'i'));
    const packs = await Promise.all([...(await bucket.list('')).keys()].map((key) => bucket.get(key)));
    const ends = (await database.read([{ sql: 'SELECT ends FROM lore_packs ORDER BY key' }]))[0].map((row) =>
      JSON.parse(row.ends),
    );
    const text = packs
      .flatMap((pack, at) => ends[at].map((end, block) => inflateSync(pack.subarray(ends[at][block - 1] ?? 0, end))))
      .join('');
    expect(text).toContain('edition4');
    expect(text).not.toMatch(/zebra|private/);
    await target.expectServing(builds[2], checksOf(4));
    await target.rollBack();
    await target.expectServing(builds[1], checksOf(3));
  });
}

export function parityScenario(openPlatform) {
  test('hits, order and scores equal the local ones for 100 questions, in a slot that was patched', async () => {
    const target = await testTarget(await openPlatform());
    let build = await target.store.build({});
    for (let version = 0; version < 4; version++) {
      const files = Array.from({ length: 60 }, (_, at) => [
        `docs/${at + version * 3}.md`,
        documentOf(at % 7 === 0 ? at + 1000 * version : at + version * 3),
      ]);
      build = await target.store.build(Object.fromEntries(files));
      await target.deploy(build);
    }
    const words = wordsFrom(99);
    const shapes = [
      () => words(1),
      () => words(3),
      () => words(8),
      () => `"${words(2)}" ${words(1)}`,
      () => `${words(3)} -${words(1)}`,
    ];
    const queries = Array.from({ length: 100 }, (_, at) => shapes[at % shapes.length]());
    await target.expectServing(build, { queries });
    expect((await target.call('/v1/search', { query: queries[2] })).body.hits).toHaveLength(10);
  });
}

/** `faults` are names in `FAULTS`. */
export function faultScenarios(openPlatform, faults) {
  test.each(faults)(
    'a failure at each call in turn (%s) leaves a whole build serving, and resuming finishes',
    async (name) => {
      const target = await targetWithVersions(await openPlatform(), 3);
      let [version, old] = [3, target.builds[3]];
      for (let at = 1; ; at++) {
        const build = await target.store.build(versionOf(++version));
        const { outcome, intercept } = dyingAt(at, FAULTS[name]);
        const failure = await target.deploy(build, { intercept }).then(
          () => undefined,
          (error) => error,
        );
        if (outcome.calls < at) {
          expect([failure, at > 15]).toEqual([undefined, true]);
          break;
        }
        expect(failure, `call ${at}`).toMatchObject({ code: 'LORE_E_REMOTE' });
        if (!outcome.activated) await target.expectServing(old, checksOf(version - 1));
        await target.deploy(build);
        await target.expectServing(build, checksOf(version));
        expect((await target.state()).stack.slice(0, 2)).toEqual([build.id, old.id]);
        old = build;
      }
    },
  );
}

export const isSlotWrite = async (request) => (await request.clone().text()).includes('INSERT OR REPLACE INTO lore_s');
