import { isDamage, LoreError } from '../objects/errors.ts';
import { Link, shortBuildId } from '../objects/link.ts';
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

/** Adds all that `root` reaches to `marked`. False if an object is lost, which hides what lay under it. */
async function mark(store: Store, root: Link, marked: Set<string>, task: Task): Promise<boolean> {
  let isWhole = true;
  const stack = [root];
  for (let link = stack.pop(); link; link = stack.pop()) {
    if (marked.has(link.id)) continue;
    marked.add(link.id);
    if (link.kind === 'chunk') continue;
    try {
      for (const child of linksOf(await store.objects.read(link))) stack.push(child);
    } catch (error) {
      if (!isDamage(error)) throw error;
      isWhole = false;
    }
    task.progress?.('Marking', marked.size);
    if (checkpointDue()) await checkpoint(task);
  }
  return isWhole;
}

const damagedBuild = (build: Link<'build'>): LoreError =>
  new LoreError(
    'LORE_E_STORE_DAMAGED',
    `Build ${shortBuildId(build)} is damaged, so what is left of it cannot be told from garbage. No object was removed.`,
    'Run `lore fsck`, and mend or prune the builds that it names.',
  );

export interface CollectOptions extends Task {
  dryRun?: boolean;
  /** Go on although a build is damaged, and lose what its lost objects led to. */
  despiteDamage?: boolean;
}

/** Removes the objects that nothing reaches. A build that a slot holds stays, since a reader may be on it. */
export async function collectGarbage(
  repository: Repository,
  transaction: Transaction,
  task: CollectOptions,
): Promise<Collected> {
  const { store } = repository;
  await wholeActiveBuild(transaction, task);
  const recent = stillRecent(store.refs()).map(({ kind, id }) => new Link(kind, id));
  const marked = new Set<string>();
  for (const build of namedBuilds(store)) {
    if (!(await mark(store, build, marked, task)) && !task.despiteDamage) throw damagedBuild(build);
  }
  for (const root of [...(await repository.slots()).heldBuilds(), ...recent]) await mark(store, root, marked, task);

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
