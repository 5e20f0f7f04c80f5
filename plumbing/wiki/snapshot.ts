import type { Build } from '../../objects/kinds/build.ts';
import type { LoreRuntime } from '../../runtime/runtime.ts';
import type { Repository } from '../repository.ts';
import { sealTree } from '../seal-tree.ts';
import type { Task } from '../task.ts';
import { reusableBuilds } from '../wholeness.ts';
import { writeTree } from '../write-tree.ts';

/** The working tree as a build that can be searched. It is stored, but neither logged nor activated. */
export interface Snapshot {
  build: Build;
  runtime: LoreRuntime;
}

/** `earlier` is a snapshot whose parsed files are reused. */
export async function takeSnapshot(
  repository: Repository,
  { signal, note }: Task,
  earlier?: Snapshot,
): Promise<Snapshot> {
  const project = await repository.project();
  const { link, build } = await repository.exclusive({ signal, note }, async (transaction) => {
    const { base, spare } = await reusableBuilds(transaction, { signal, note });
    const workspace = { draft: transaction.draft, objects: repository.objects };
    const { tree } = await writeTree(repository, project, workspace, { signal, base, spare: earlier?.build ?? spare });
    const sealed = await sealTree(workspace, project, tree, base);
    transaction.keepRecent([sealed.link]);
    return sealed;
  });
  return { build, runtime: await repository.runtime(link, 'clean') };
}
