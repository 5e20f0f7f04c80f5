import { join } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import { buildIdOf, type Link, shortBuildId, withoutBuildPrefix } from '../../../objects/link.ts';
import { CONFIG_FILE } from '../../../plumbing/compiler/config.ts';
import { freshnessOf } from '../../../plumbing/freshness.ts';
import type { Repository } from '../../../plumbing/repository.ts';
import { activeBuild, resolveBuild } from '../../../plumbing/revisions.ts';
import type { Task } from '../../../plumbing/task.ts';
import { moveActive } from '../../../plumbing/update-ref.ts';
import { buildProject } from '../../lifecycle/build.ts';
import { type Plan, planProject } from '../../lifecycle/plan.ts';
import type { BuildSettings } from '../../serving/reconciler.ts';
import type { RequestOf } from '../protocol.ts';
import { stampOf } from './file-stamp.ts';

const lastPlans = new WeakMap<Repository, { stamp: string; plan: Promise<Plan> }>();

const outdatedPlan = (cause: string) =>
  new LoreError('LORE_E_REF_CONFLICT', `${cause}, so the plan no longer holds.`, 'Review the plan again.');

/** What `lore plan` gives. Pages ask after each look at the sources, so it parses again only if they moved on. */
export async function nextPlan(repository: Repository, options: Task & BuildSettings): Promise<Plan> {
  const active = activeBuild(repository.store);
  const { added, changed, removed } = await freshnessOf(repository, active, options);
  const stamps = [CONFIG_FILE, ...added, ...changed].map((path) => [path, stampOf(join(repository.root, path))]);
  const stamp = JSON.stringify([active.id, removed, stamps]);
  const last = lastPlans.get(repository);
  // A source mounted from outside the project has no stamp under its path.
  if (last?.stamp === stamp && stamps.every(([, own]) => own !== '')) return last.plan;
  const plan = planProject(repository, options);
  lastPlans.set(repository, { stamp, plan });
  plan.catch(() => lastPlans.delete(repository));
  return plan;
}

/** As `lore activate` or `lore rollback`, provided that the build which the plan started from is still active. */
export function activateAsPlanned(repository: Repository, request: RequestOf<'activate'>, task: Task) {
  return repository.exclusive(task, async (transaction) => {
    const active = activeBuild(repository.store);
    if (active.id !== withoutBuildPrefix(request.active)) throw outdatedPlan(`${shortBuildId(active)} became active`);
    const build = await resolveBuild(repository.store, request.build);
    await moveActive(repository, transaction, build, request.how, task);
    return { buildId: buildIdOf(build) };
  });
}

/** As `lore build`, but it activates only the build that the plan promised. */
export async function buildAsPlanned(repository: Repository, planned: string, options: Task & BuildSettings) {
  async function verify(candidate: Link<'build'>) {
    if (buildIdOf(candidate) === planned) return;
    lastPlans.delete(repository);
    throw outdatedPlan('The sources have changed');
  }
  // As in the rest of `lore dev`, a failing context test warns.
  const { link } = await buildProject(repository, { ...options, tests: 'warn', verify });
  return { buildId: buildIdOf(link) };
}
