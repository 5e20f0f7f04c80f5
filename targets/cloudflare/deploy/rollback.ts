import { buildIdOf, Link, shortBuildId } from '../../../objects/link.ts';
import { locate } from '../storage/pack.ts';
import { damagedTarget } from '../storage/packed-objects.ts';
import { activate, confirm } from './activate.ts';
import { applyPlan } from './apply.ts';
import { refuseIfLeased } from './lease.ts';
import { checkPacksStored, type LocalCopies, supplyFromTarget } from './packs.ts';
import { planDeploy } from './plan.ts';
import { resolveOnTarget } from './revisions.ts';
import { readState } from './state.ts';
import type { Target, Watch } from './target.ts';

export interface RollbackOptions extends Watch {
  revision?: string | undefined;
  local: LocalCopies;
  /** Used only if the build has no slot. */
  script: string;
}

export interface RolledBack {
  buildId: string;
  previousBuildId: string | null;
  generation: number;
  /** Whether a slot had to be patched. Otherwise only the pointer moved. */
  materialised: boolean;
}

/** Never parses or uploads. A build that still has a slot needs no lease, so a deploy that is stuck cannot block it. */
export async function rollBack(target: Target, options: RollbackOptions): Promise<RolledBack> {
  const seen = await readState(target.database, { withPacks: true });
  const { state, packs } = seen;
  const build = resolveOnTarget(state, options.revision ?? 'active~1');
  if (!locate(packs, build.id)) throw damagedTarget(`it lacks the objects of ${shortBuildId(build)}`);
  await checkPacksStored(target, packs);
  const [active] = state.stack;
  const builds = { buildId: buildIdOf(build), previousBuildId: active ? buildIdOf(new Link('build', active)) : null };

  const slot = state.slots.findLast((slot) => slot.build === build.id && slot.version === state.activeSlot?.version);
  if (slot) {
    const provided = `EXISTS (SELECT 1 FROM lore_builds WHERE id = '${build.id}')`;
    const activated = await activate(target, state, { build, slot: slot.id, kind: 'rollback', provided });
    await confirm(target, activated, undefined, options);
    return { ...builds, generation: activated.generation, materialised: false };
  }
  const operation = `rollback-${crypto.randomUUID().slice(0, 8)}`;
  refuseIfLeased(state, operation);
  const request = { build, supply: supplyFromTarget(target, packs, options.local), script: options.script };
  const plan = await planDeploy(target, seen, request, options);
  const { generation } = await applyPlan(target, plan, { ...options, operation, kind: 'rollback' });
  return { ...builds, generation, materialised: true };
}
