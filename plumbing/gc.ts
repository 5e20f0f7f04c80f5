import { isDamage } from '../objects/errors.ts';
import { Link } from '../objects/link.ts';
import { linksOf } from '../objects/object.ts';
import type { Store } from '../objects/store/store.ts';
import { stillRecent, type Transaction } from '../objects/store/transaction.ts';
import type { Repository } from './repository.ts';
import { checkpoint, checkpointDue, type Task } from './task.ts';
import { wholeActiveBuild } from './wholeness.ts';

export interface Collected {
  kept: number;
  removed: number;
  freedBytes: number;
}

/** Every build that a ref or the log names, the active one first. */
export function namedBuilds(store: Store): Link<'build'>[] {
  const refs = store.refs();
  const ids = [refs.active, refs.latest, ...refs.tags.map(({ build }) => build), ...store.history(refs).builds.keys()];
  return [...new Set(ids)].flatMap((id) => (id ? [new Link('build', id)] : []));
}

/** An object that is lost hides what lay under it, which no build can reach through it either. */
async function mark(store: Store, roots: Link[], task: Task): Promise<Set<string>> {
  const marked = new Set<string>();
  const stack = [...roots];
  for (let link = stack.pop(); link; link = stack.pop()) {
    if (marked.has(link.id)) continue;
    marked.add(link.id);
    if (link.kind === 'chunk') continue;
    try {
      for (const child of linksOf(await store.objects.read(link))) stack.push(child);
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
    task.progress?.('Marking', marked.size);
    if (checkpointDue()) await checkpoint(task);
  }
  return marked;
}

/** Removes the objects that nothing reaches. A build that a slot holds stays, since a reader may be on it. */
export async function collectGarbage(
  repository: Repository,
  transaction: Transaction,
  task: Task & { dryRun?: boolean },
): Promise<Collected> {
  const { store } = repository;
  await wholeActiveBuild(transaction, task);
  const recent = stillRecent(store.refs()).map(({ kind, id }) => new Link(kind, id));
  const marked = await mark(
    store,
    [...namedBuilds(store), ...(await repository.slots()).heldBuilds(), ...recent],
    task,
  );

  const stored = store.packs.ids();
  const removed = stored.filter((id) => !marked.has(id)).length;
  const size = () => store.packs.all.reduce((sum, pack) => sum + pack.size, 0);
  const before = size();
  if (!task.dryRun) {
    await checkpoint(task);
    const untidy = store.packs.all.filter(({ index }) => !index || index.entries().some(([id]) => !marked.has(id)));
    transaction.repack(untidy, (id) => marked.has(id));
    store.objects.forget();
  }
  return { kept: stored.length - removed, removed, freedBytes: Math.max(0, before - size()) };
}
