import { LoreError } from '../../objects/errors.ts';
import { buildIdOf, type Link, shortBuildId } from '../../objects/link.ts';
import type { Store } from '../../objects/store/store.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Style } from '../../plumbing/command/context.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { activeBuild, resolveBuild } from '../../plumbing/revisions.ts';
import type { Task } from '../../plumbing/task.ts';
import { moveActive } from '../../plumbing/update-ref.ts';

export interface Activation {
  buildId: string;
  previousBuildId: string | null;
  pinned: boolean;
  generation: number;
}

function move(
  repository: Repository,
  how: 'pin' | 'rollback',
  choose: (store: Store) => Promise<Link<'build'>>,
  task: Task,
): Promise<Activation> {
  return repository.exclusive(task, async (transaction) => {
    const { active } = repository.store.refs();
    const build = await choose(repository.store);
    const { pinned, generation } = await moveActive(repository, transaction, build, how, task);
    return { buildId: buildIdOf(build), previousBuildId: active ? `lore_${active}` : null, pinned, generation };
  });
}

/** Pushes a build, by default the last one made, onto the stack and pins it. */
export const activate = (repository: Repository, revision: string | undefined, task: Task = {}): Promise<Activation> =>
  move(repository, 'pin', (store) => resolveBuild(store, revision ?? store.refs().latest), task);

function buildBefore(store: Store): Promise<Link<'build'>> {
  const active = activeBuild(store);
  if (store.refs().previous) return resolveBuild(store, 'active~1');
  const why = store.history().stack[0]?.cutBelow ? 'the builds before it were pruned' : 'no build was active before it';
  const message = `There is nothing to roll back to from ${shortBuildId(active)}: ${why}.`;
  throw new LoreError('LORE_E_UNKNOWN_REVISION', message, 'Run `lore log`, and name a build to `lore activate`.');
}

/** Pops the stack, by default by one build, and pins what is then on top. */
export const rollback = (repository: Repository, revision: string | undefined, task: Task = {}): Promise<Activation> =>
  move(
    repository,
    'rollback',
    (store) => (revision === undefined ? buildBefore(store) : resolveBuild(store, revision)),
    task,
  );

export function activationOutcome(style: Style, verb: string, activation: Activation): Outcome {
  const { buildId, previousBuildId } = activation;
  const replaced =
    previousBuildId && previousBuildId !== buildId ? `, in place of ${shortBuildId(previousBuildId)}` : '';
  return {
    json: activation,
    human: [
      `${verb} ${style.bold(shortBuildId(buildId))}${replaced}.`,
      'It is pinned: it stays active, whatever the sources do, until the next `lore build`.',
    ],
  };
}
