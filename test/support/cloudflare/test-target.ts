import { expect } from 'vitest';
import { buildIdOf } from '../../../objects/link.ts';
import { ApiClient } from '../../../targets/cloudflare/api/client.ts';
import { applyPlan } from '../../../targets/cloudflare/deploy/apply.ts';
import { planDeploy } from '../../../targets/cloudflare/deploy/plan.ts';
import { provision, surveyAccount } from '../../../targets/cloudflare/deploy/provision.ts';
import { applyPrune, planPrune } from '../../../targets/cloudflare/deploy/prune.ts';
import { rollBack } from '../../../targets/cloudflare/deploy/rollback.ts';
import { readState } from '../../../targets/cloudflare/deploy/state.ts';
import { targetAt } from '../../../targets/cloudflare/deploy/target.ts';
import { LOCAL_ACCOUNT, standIn } from '../../../targets/cloudflare/local-mode/stand-in.ts';
import { workerScript } from '../../../targets/cloudflare/worker-script.ts';
import { memoryStore } from '../memory-build.ts';
import { scratchSlots } from '../memory-runtime.ts';

/** Sleeping only moves the time on. */
export function virtualClock() {
  const clock = {
    time: 0,
    waits: [],
    now: () => clock.time,
    async sleep(milliseconds) {
      clock.waits.push(milliseconds);
      clock.time += milliseconds;
    },
  };
  return clock;
}

const NOTHING_LOCAL = { get: () => undefined };

/** A target that is set up on `platform`, with a store to deploy from. `intercept(request, send)` sees each API call. */
export async function testTarget(platform, { tier = 'paid' } = {}) {
  const clock = virtualClock();
  const api = standIn({ platform, token: 'api-token', tier, now: clock.now });
  const send = async (request) => api.fetch(request);
  const client = (intercept = send) =>
    new ApiClient({
      baseUrl: 'http://127.0.0.1',
      credentials: async () => ({ authorization: 'Bearer api-token' }),
      clock,
      fetch: (request) => intercept(request, send),
    });
  const names = { accountId: LOCAL_ACCOUNT, worker: 'lore-test', database: 'lore-test', bucket: 'lore-test' };
  const script = workerScript();
  const survey = await surveyAccount(client(), names, 'test');
  const { resources, token } = await provision(client(), survey, { project: 'test', script, onSubdomain: true });
  const connect = (intercept) =>
    targetAt(client(intercept), resources, tier, { url: platform.url, fetch: platform.fetch, clock });

  const store = memoryStore();
  const { runtime: local } = scratchSlots(store.objects);

  async function plan(build, { target = connect(), holds = (id) => store.bytes.has(id), ...request } = {}) {
    const seen = await readState(target.database, { withPacks: true });
    return planDeploy(target, seen, { build, supply: { objects: store.objects, holds }, script, ...request });
  }

  async function deploy(build, { intercept, operation = 'deploy-test', tests, ...request } = {}) {
    const target = connect(intercept);
    const planned = await plan(build, { target, ...request });
    const callsToPlan = target.client.usage.calls;
    const deployed = await applyPlan(target, planned, { operation, tests });
    const { calls, bytesSent } = target.client.usage;
    return {
      ...deployed,
      plan: planned.summary,
      calls: calls - callsToPlan,
      bytesSent,
      rowsWritten: target.database.rowsWritten,
    };
  }

  async function prune(request, intercept) {
    const target = connect(intercept);
    const planned = await planPrune(target, { local: NOTHING_LOCAL, ...request });
    await applyPrune(target, planned);
    return planned.summary;
  }

  /** Asks the Worker, with the target's token unless `headers` say otherwise. */
  async function call(path, body, headers = { authorization: `Bearer ${token}` }) {
    const sent = body === undefined ? {} : { method: 'POST', body: JSON.stringify(body) };
    const response = await platform.fetch(new Request(platform.url + path, { ...sent, headers }));
    return { status: response.status, body: await response.json() };
  }

  /** The Worker must answer these exactly as a local projection of `build` does. */
  async function expectServing(build, { queries = [], sql = [] } = {}) {
    expect((await call('/health')).body.buildId).toBe(buildIdOf(build));
    for (const query of queries) {
      const expected = await local(build).search({ query });
      expect((await call('/v1/search', { query })).body, query).toEqual({ ...expected, sourceState: 'unknown' });
    }
    for (const text of sql) {
      const expected = await local(build).queryTable({ sql: text });
      expect((await call('/v1/query', { sql: text })).body, text).toEqual({ ...expected, sourceState: 'unknown' });
    }
  }

  return {
    platform,
    clock,
    token,
    names,
    store,
    client,
    connect,
    plan,
    deploy,
    prune,
    call,
    expectServing,
    state: async () => (await readState(connect().database)).state,
    rollBack: (revision, intercept) => rollBack(connect(intercept), { revision, local: NOTHING_LOCAL, script }),
  };
}
