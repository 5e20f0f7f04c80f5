import { messageOf } from '../../objects/errors.ts';
import { buildIdOf, buildLink, shortBuildId } from '../../objects/link.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { columns, formatBytes } from '../../plumbing/command/wording.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import type { SourceState } from '../../runtime/contracts/common.ts';
import { ask } from '../../targets/cloudflare/deploy/activate.ts';
import { digestOf } from '../../targets/cloudflare/deploy/plan.ts';
import { readState, type TargetState } from '../../targets/cloudflare/deploy/state.ts';
import { TARGET_CAPABILITIES } from '../../targets/cloudflare/limits.ts';
import { workerScript } from '../../targets/cloudflare/worker-script.ts';
import { block } from '../history/render-diff.ts';
import { withTarget } from './open-target.ts';
import { Receipts } from './receipts.ts';
import { describeServed, describeTarget } from './render-plan.ts';

const named = (id: string | undefined): string | null => (id ? buildIdOf(buildLink(id)) : null);

/** The sources can be compared only with a build that this project has. */
async function sourceStateOf(context: Context, build: string | undefined): Promise<SourceState> {
  const repository = context.repository();
  if (!build || !repository.store.history().builds.has(build)) return 'unknown';
  return (await freshnessOf(repository, buildLink(build), context)).sourceState;
}

const listBuilds = ({ builds, stack, slots }: TargetState) =>
  builds.map(({ id, verifiedAt }) => {
    const level = stack.indexOf(id);
    const revision = level < 0 ? null : level === 0 ? 'active' : `active~${level}`;
    return {
      buildId: buildIdOf(buildLink(id)),
      revision,
      verifiedAt,
      hasSlot: slots.some(({ build }) => build === id),
    };
  });

const SOURCES: Record<SourceState, string> = {
  clean: 'match the deployed build',
  dirty: 'have changed; `lore deploy --dry-run` previews a deploy',
  unknown: 'cannot be compared with it here',
};

export function statusOnTarget(
  context: Context,
  name: string | undefined,
  { exitCode = false } = {},
): Promise<Outcome> {
  return withTarget(context, name, async (target, record) => {
    const { style } = context;
    const { state } = await readState(target.database);
    const [active, previous] = state.stack;
    const latest = new Receipts(context.repository().root, record.name).latest();
    const status = {
      target: record.name,
      buildId: named(active),
      previousBuildId: named(previous),
      sourceState: await sourceStateOf(context, active),
      generation: state.generation,
      activatedAt: state.activatedAt,
      endpoint: `${record.url}/mcp`,
      endpointFault: active ? await ask(target.endpoint, '/health').then(() => null, messageOf) : null,
      workerIsCurrent: state.worker === digestOf(workerScript()),
      capabilities: TARGET_CAPABILITIES,
      pastBuilds: state.pastBuilds,
      databaseBytes: target.database.sizeBytes,
      busyWith: state.lease?.holder.split('.')[0] ?? null,
      unfinishedDeploy: latest && latest.state !== 'active' ? latest.id : null,
      builds: listBuilds(state),
    };
    const rows = [
      ['Target', describeTarget(record)],
      ['Build', active ? `${style.bold(shortBuildId(active))}, since ${state.activatedAt}` : 'none; run `lore deploy`'],
      active && ['Sources', SOURCES[status.sourceState]],
      ['Endpoint', status.endpoint + (status.endpointFault ? `; ${style.red(status.endpointFault)}` : '')],
      record.local && ['', `it answers while \`lore target serve ${record.name}\` runs`],
      ['Serves', describeServed(state.pastBuilds)],
      ['Database', formatBytes(status.databaseBytes)],
      !status.workerIsCurrent && ['Worker', 'is of another version of Lorepack; the next deploy replaces it'],
      status.busyWith && ['Busy', `with ${status.busyWith}`],
      status.unfinishedDeploy && ['Unfinished', `${status.unfinishedDeploy}; \`lore deploy ${record.name} --resume\``],
    ];
    const builds = status.builds.map(({ buildId, revision, verifiedAt, hasSlot }) => [
      shortBuildId(buildId),
      verifiedAt,
      revision ?? '',
      hasSlot ? 'has a slot' : '',
    ]);
    return {
      json: status,
      human: [...columns(rows.filter((row) => Array.isArray(row))), ...block(style, 'Builds', columns(builds))],
      exitCode: Number(exitCode && status.sourceState !== 'clean'),
    };
  });
}
