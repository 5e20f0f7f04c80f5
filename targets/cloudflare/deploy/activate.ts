import * as z from 'zod/mini';
import { LoreError, messageOf } from '../../../objects/errors.ts';
import { buildIdOf, type Link, shortBuildId } from '../../../objects/link.ts';
import { whyFetchFailed } from '../../fetch-failure.ts';
import { SYSTEM_CLOCK } from '../api/client.ts';
import { targetMoved } from './lease.ts';
import type { Sample } from './sample.ts';
import { readState, type TargetState } from './state.ts';
import type { Endpoint, Target, Watch } from './target.ts';
import { newToken } from './token.ts';

const STACK_DEPTH = 100;
const PROBE_SECONDS = 300;
/** A new workers.dev name can take most of a minute to answer. */
const CONFIRM_WAITS_MS = [500, 1000, 2000, 4000, 8000, 15_000, 30_000];
const REQUEST_TIMEOUT_MS = 30_000;

export interface Activation {
  build: Link<'build'>;
  slot: number;
  /** A deploy pushes its build. A rollback pops down to it, or pushes one that is not on the stack. */
  kind: 'deploy' | 'rollback';
  /** A further condition on `lore_target`. */
  provided?: string;
}

export interface Activated {
  build: Link<'build'>;
  generation: number;
  activatedAt: string;
  /** Only the hash of the target's own token is stored, so each activation makes a short-lived one to check with. */
  probe: string;
}

function stackAfter({ stack }: TargetState, { build, kind }: Activation): string[] {
  const level = stack.indexOf(build.id);
  const isThere = level === 0 || (kind === 'rollback' && level > 0);
  return isThere ? stack.slice(level) : [build.id, ...stack].slice(0, STACK_DEPTH);
}

/** One statement on one row, which compares the generation and swaps. It also ends whatever lease there is. */
export async function activate({ database }: Target, seen: TargetState, activation: Activation): Promise<Activated> {
  const { build, slot, provided = 'true' } = activation;
  const probe = newToken();
  const isChange = seen.stack[0] !== build.id || seen.activeSlot?.id !== slot;
  const generation = seen.generation + Number(isChange);
  const activatedAt = (isChange ? null : seen.activatedAt) ?? new Date().toISOString();
  const [, [row] = []] = await database.run([
    {
      sql: `UPDATE lore_target SET stack = ?, slot = ${slot}, generation = ${generation}, activated_at = ?,
        probe_hash = ?, probe_expires = unixepoch() + ${PROBE_SECONDS}, lease = NULL, step = step + 1
        WHERE generation = ${seen.generation} AND ${provided}
          AND EXISTS (SELECT 1 FROM lore_slots WHERE id = ${slot} AND build = ?)`,
      params: [JSON.stringify(stackAfter(seen, activation)), activatedAt, probe.hash, build.id],
    },
    { sql: 'SELECT probe_hash FROM lore_target' },
  ]);
  if (row?.probe_hash !== probe.hash) throw targetMoved();
  return { build, generation, activatedAt, probe: probe.token };
}

const answerSchema = z.object({
  buildId: z.optional(z.string()),
  hits: z.optional(z.array(z.unknown())),
  error: z.optional(z.object({ message: z.string() })),
});

/** Rejects, with the reason, unless the endpoint answers 200. */
export async function ask(endpoint: Endpoint, path: string, { token = '', json = {}, method = 'GET' } = {}) {
  const request = new Request(endpoint.url + path, {
    method,
    headers: { ...endpoint.headers, ...(token && { authorization: `Bearer ${token}` }) },
    redirect: 'manual',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    ...(method === 'POST' && { body: JSON.stringify(json) }),
  });
  const response = await (endpoint.fetch ?? fetch)(request).catch((error: unknown) => {
    throw new Error(`${path} did not answer (${whyFetchFailed(error)})`);
  });
  const answer = answerSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (response.ok && answer) return answer;
  throw new Error(`${path} answered ${response.status}${answer?.error ? ` (${answer.error.message})` : ''}`);
}

async function checkServed(endpoint: Endpoint, { build, probe: token }: Activated, sample: Sample | undefined) {
  const { buildId } = await ask(endpoint, '/health', { token });
  if (buildId !== buildIdOf(build)) throw new Error(`it names ${buildId ? shortBuildId(buildId) : 'no build'}`);
  if (!sample) return;
  const { hits } = await ask(endpoint, '/v1/search', { token, method: 'POST', json: sample.request });
  if (!hits?.length) throw new Error(`a search misses ${sample.path}`);
}

/** Asks the public endpoint, as a client would, until it serves the build. */
export async function confirm(target: Target, activated: Activated, sample: Sample | undefined, watch: Watch) {
  const { endpoint, database } = target;
  for (let attempt = 0; ; attempt++) {
    watch.progress?.('Confirming', 0, 1);
    try {
      return await checkServed(endpoint, activated, sample);
    } catch (error) {
      if ((await readState(database)).state.generation !== activated.generation) throw targetMoved();
      const waitMs = CONFIRM_WAITS_MS[attempt];
      if (waitMs === undefined) {
        throw new LoreError(
          'LORE_E_REMOTE',
          `${shortBuildId(activated.build)} is active, but ${endpoint.url} did not confirm it: ${messageOf(error)}.`,
          'Check the route to the Worker and deploy again, or go back with `lore rollback --target <name>`.',
        );
      }
      await (endpoint.clock ?? SYSTEM_CLOCK).sleep(waitMs, watch.signal).finally(() => watch.signal?.throwIfAborted());
    }
  }
}
