import { describe, expect, test } from 'vitest';
import * as z from 'zod/mini';
import { Account } from '../../../targets/cloudflare/api/account.ts';
import { RemoteBucket } from '../../../targets/cloudflare/api/bucket.ts';
import { ApiClient } from '../../../targets/cloudflare/api/client.ts';
import { RemoteDatabase } from '../../../targets/cloudflare/api/database.ts';
import { destroy, provision, surveyAccount } from '../../../targets/cloudflare/deploy/provision.ts';
import { LOCAL_ACCOUNT, standIn } from '../../../targets/cloudflare/local-mode/stand-in.ts';
import { memoryPlatform } from '../../support/cloudflare/platforms.ts';
import { testTarget, virtualClock } from '../../support/cloudflare/test-target.ts';

const ok = (result, more = {}) => Response.json({ success: true, errors: [], result, ...more });
const refusal = (status, message, headers = {}, code = 7500) =>
  Response.json({ success: false, errors: [{ code, message }] }, { status, headers });
const CALL = { method: 'GET', path: '/thing' };

function clientOver(fetch, options = {}) {
  const clock = virtualClock();
  const credentials = async () => ({ authorization: 'Bearer secret' });
  return {
    clock,
    client: new ApiClient({
      baseUrl: 'http://127.0.0.1/v4/',
      credentials,
      clock,
      fetch: async (request) => fetch(request),
      ...options,
    }),
  };
}

describe('the client', () => {
  test('backs off on 5xx and a busy D1, and waits as long as a 429 asks', async () => {
    const replies = [
      new Response('<html>', { status: 503 }),
      refusal(400, 'D1 DB is overloaded'),
      refusal(429, 'Slow down', { 'retry-after': '42' }),
      ok(1),
    ];
    const { client, clock } = clientOver(() => replies.shift());
    expect(await client.call(CALL, z.number())).toBe(1);
    expect([clock.waits[0] < clock.waits[1], clock.waits[2]]).toEqual([true, 42_000]);
  });

  test.each([
    ['`success: false` under a 200', () => refusal(200, 'No such thing'), /No such thing \(code 7500\)/, 1],
    ['a page that is not the API', () => new Response('<html>'), /not that of the API/, 1],
    ['a result of another shape', () => ok('text'), /documented shape/, 1],
    ['a redirect', () => new Response('', { status: 302, headers: { location: '/elsewhere' } }), /answered 302/, 1],
    ['a refused token', () => refusal(403, 'Authentication error'), /answered 403/, 2],
    ['a refusal that quotes the token', () => refusal(400, 'Bad header: Bearer secret'), /Bearer \[hidden\]/, 1],
    ['a lasting 500', () => refusal(500, 'Oops'), /answered 500/, 6],
  ])('fails on %s', async (_, reply, message, calls) => {
    const { client } = clientOver(reply);
    const error = await client.call(CALL, z.number()).catch((thrown) => thrown);
    expect([error.code, error.exitCode, client.usage.calls]).toEqual(['LORE_E_REMOTE', 5, calls]);
    expect(error.message).toMatch(message);
    expect(JSON.stringify(error)).not.toContain('secret');
  });

  test('outlasts the five minutes of a 429 that does not say how long to wait', async () => {
    const { client, clock } = clientOver(() => (clock.time < 300_000 ? refusal(429, 'Slow down') : ok(1)));
    expect(await client.call(CALL, z.number())).toBe(1);
  });

  test.each([
    [403, 10_042, 'Please enable R2 through the Cloudflare Dashboard.', /Enable R2/],
    [400, 7500, "Your account has exceeded D1's free tier daily row write limit.", /Workers Paid/],
    [500, 7500, 'Exceeded maximum DB size', /lore prune/],
  ])('gives the step that mends %i %i, and does not wait', async (status, code, message, remediation) => {
    const { client, clock } = clientOver(() => refusal(status, message, {}, code));
    const error = await client.call(CALL, z.number()).catch((thrown) => thrown);
    expect([error.remediation, clock.waits]).toEqual([expect.stringMatching(remediation), []]);
  });

  test("knows what is missing by Cloudflare's code, and takes R2's empty reply", async () => {
    const { client } = clientOver(({ method }) => (method === 'GET' ? refusal(400, 'No', {}, 10_007) : new Response()));
    expect(await new Account(client, 'a').workerStorage('lore')).toBeUndefined();
    await new RemoteBucket(client, 'a', 'b').delete('key');
    expect(client.usage.calls).toBe(2);
  });

  test("follows the server's page size, and stops at a list that is not truncated", async () => {
    const { client } = clientOver(({ url }) => {
      const page = new URL(url).searchParams.get('page');
      if (page === null) return ok([], { result_info: { cursor: 'last', is_truncated: false } });
      return ok(page < '3' ? [{ uuid: `id-${page}`, name: `lore${page}` }] : [], { result_info: { per_page: 1 } });
    });
    expect(await new Account(client, 'a').findDatabase('lore2')).toBe('id-2');
    expect((await new RemoteBucket(client, 'a', 'b').list('')).size).toBe(0);
  });

  test('fails when one statement of a batch does', async () => {
    const { client } = clientOver(() => ok([{ success: true, results: [] }, { success: false }]));
    await expect(new RemoteDatabase(client, 'a', 'b').run([{ sql: '1' }, { sql: '2' }])).rejects.toThrow(
      /not every statement/,
    );
  });

  test('gets new credentials when its login has expired', async () => {
    const tokens = ['old', 'new'];
    const credentials = async () => ({ authorization: tokens.shift() });
    const { client } = clientOver(
      ({ headers }) => (headers.get('authorization') === 'new' ? ok(1) : refusal(401, 'Expired')),
      { credentials },
    );
    expect(await client.call(CALL, z.number())).toBe(1);
  });

  test('reads every page of a list', async () => {
    const databases = Array.from({ length: 120 }, (_, at) => ({
      uuid: `id-${at}`,
      name: at === 119 ? 'lore' : `lore-${at}`,
    }));
    const { client } = clientOver(({ url }) => {
      const [page, size] = ['page', 'per_page'].map((name) => Number(new URL(url).searchParams.get(name)));
      return ok(databases.slice((page - 1) * size, page * size));
    });
    expect(await new Account(client, 'a').findDatabase('lore')).toBe('id-119');

    const target = await testTarget(await memoryPlatform());
    for (let at = 0; at < 2500; at++) target.platform.r2.objects.set(`key/${at}`, new Uint8Array(1));
    expect((await new RemoteBucket(target.client(), LOCAL_ACCOUNT, 'lore-test').list('key/')).size).toBe(2500);
  });

  test('keeps within the rate limit that the stand-in enforces', async () => {
    const clock = virtualClock();
    const api = standIn({ platform: await memoryPlatform(), token: 'secret', now: clock.now });
    const { client } = clientOver(api.fetch, { clock, baseUrl: 'http://127.0.0.1' });
    for (let count = 0; count < 1250; count++) await client.call({ method: 'GET', path: '/accounts' }, z.unknown());
    expect([client.usage.calls, clock.waits]).toEqual([1250, [300_000]]);

    const unpaced = () => api.request('/accounts', { headers: { authorization: 'Bearer secret' } });
    for (let count = 150; count < 1200; count++) await unpaced();
    expect((await unpaced()).status).toBe(429);
  });
});

test('the stand-in enforces what local mode does not', async () => {
  const target = await testTarget(await memoryPlatform());
  const { database, bucket, client, resources } = target.connect();
  await expect(database.read([{ sql: 'SELECT length(?)', params: ['x'.repeat(2_000_001)] }])).rejects.toThrow(/TOOBIG/);
  const path = `/accounts/${LOCAL_ACCOUNT}/d1/database/${resources.databaseId}/query`;
  await expect(
    client.call({ method: 'POST', path, json: { sql: 'SELECT ?', params: [1] } }, z.unknown()),
  ).rejects.toThrow(/400/);
  await bucket.put('key', new Uint8Array(1));
  await bucket.put('key', new Uint8Array(2));
  expect(target.clock.time).toBeGreaterThanOrEqual(1000);
});

describe('setting up', () => {
  const options = { project: 'test', script: 'export default {}', onSubdomain: true };

  test('adopts what exists and keeps its token, but not for another project', async () => {
    const { client, names, connect } = await testTarget(await memoryPlatform());
    const survey = await surveyAccount(client(), names, 'test');
    expect(survey).toMatchObject({ hasBucket: true, hasWorker: true });
    expect(await provision(client(), survey, options)).toEqual({
      resources: connect().resources,
      token: undefined,
      pastBuilds: false,
    });
    await expect(surveyAccount(client(), names, 'other')).rejects.toThrow(/serves the project "test"/);
  });

  test('never replaces a Worker that serves something else', async () => {
    const { client, names, platform } = await testTarget(await memoryPlatform());
    await expect(surveyAccount(client(), { ...names, database: 'other' }, 'test')).rejects.toThrow(/another database/);
    await expect(surveyAccount(client(), { ...names, bucket: 'other' }, 'test')).rejects.toThrow(/keeps its builds/);
    platform.inventory.worker.bindings = [];
    await expect(surveyAccount(client(), names, 'test')).rejects.toThrow(/not Lorepack's/);
  });

  test('survives the loss of every first reply', async () => {
    const { client, names, connect, platform } = await testTarget(await memoryPlatform());
    await destroy(connect());
    expect(Object.values(platform.inventory).filter(Boolean)).toEqual([]);
    let calls = 0;
    const losing = client(async (request, send) => {
      const response = await send(request);
      return ++calls % 2 ? new Response('', { status: 502 }) : response;
    });
    const { resources } = await provision(losing, await surveyAccount(losing, names, 'test'), options);
    expect(resources.databaseId).toBe(platform.inventory.database.uuid);
  });

  test("deleting spares others' data in the database and the bucket", async () => {
    const target = await testTarget(await memoryPlatform());
    await target.deploy(await target.store.build({ 'a.md': '# A\n\nText.\n' }));
    const { d1, r2 } = target.platform;
    d1.sqlite.exec('CREATE TABLE customers (name)');
    r2.objects.set('photo.png', new Uint8Array(1));
    expect(await destroy(target.connect())).toEqual({ keptDatabase: true, keptBucket: true });
    expect([
      ...r2.objects.keys(),
      ...d1.sqlite
        .prepare('SELECT name FROM sqlite_master')
        .all()
        .map(({ name }) => name),
    ]).toEqual(['photo.png', 'customers']);
  });
});
