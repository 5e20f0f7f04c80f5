import { shortBuildId } from '../../objects/link.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { rollBack } from '../../targets/cloudflare/deploy/rollback.ts';
import { workerScript } from '../../targets/cloudflare/worker-script.ts';
import { untagged } from './choose-build.ts';
import { withTarget } from './open-target.ts';

export function rollbackOnTarget(context: Context, name: string, revision = 'active~1'): Promise<Outcome> {
  return withTarget(context, name, async (target, record) => {
    const { signal, progress } = context;
    const local = context.repository().store.packs;
    const result = await rollBack(target, {
      signal,
      progress,
      local,
      revision: untagged(context, revision),
      script: workerScript(),
    });
    const { buildId, previousBuildId } = result;
    const shown = context.style.bold(shortBuildId(buildId));
    const line =
      previousBuildId === null || previousBuildId === buildId
        ? `${record.name} serves ${shown}.`
        : `Rolled ${record.name} back to ${shown}, from ${shortBuildId(previousBuildId)}.`;
    return { json: { target: record.name, ...result }, human: [line] };
  });
}
