import { isDamage } from '../objects/errors.ts';
import type { Build } from '../objects/kinds/build.ts';
import { Link } from '../objects/link.ts';
import { linksOf } from '../objects/object.ts';
import { missingObject } from '../objects/reader.ts';
import type { Store } from '../objects/store/store.ts';
import type { Transaction } from '../objects/store/transaction.ts';
import { checkpoint, checkpointDue, type Task } from './task.ts';

/**
 * Rejects unless the store has every object under `root`. What `root` shares with `whole`, a graph that is known to
 * be complete, is passed over: both are walked a level at a time, so the cost follows their difference.
 */
export async function checkWhole(store: Store, root: Link, whole: Link | undefined, task: Task): Promise<void> {
  const [checked, known] = [new Set<string>(), new Set<string>()];
  const childrenOf = async (link: Link) => (link.kind === 'chunk' ? [] : linksOf(await store.objects.read(link)));
  let [level, beside] = [[root], whole ? [whole] : []];
  while (level.length > 0) {
    const wanted = new Set(level.map(({ id }) => id));
    const unshared = beside.filter(({ id }) => !wanted.has(id) && !known.has(id));
    for (const { id } of beside) known.add(id);
    const next: Link[][] = [];
    for (const link of level) {
      if (known.has(link.id) || checked.has(link.id)) continue;
      checked.add(link.id);
      if (link.kind === 'chunk' && !store.packs.has(link.id)) throw missingObject(link.id, link.kind);
      next.push(await childrenOf(link));
      task.progress?.('Checking', checked.size);
      if (checkpointDue()) await checkpoint(task);
    }
    level = next.flat();
    beside = level.length > 0 ? (await Promise.all(unshared.map(childrenOf))).flat() : [];
  }
}

/** The build with this ID, unless some of it is damaged or missing. */
async function buildIfWhole(store: Store, id: string, whole: Link | undefined, task: Task): Promise<Build | undefined> {
  const link = new Link('build', id);
  try {
    await checkWhole(store, link, whole, task);
    return await store.objects.read(link);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/**
 * The active build, if it is whole. Packs that something else has touched are verified first and rid of their damage,
 * so that from here on the store claims only what it can give, and writing a lost object again restores it.
 */
export async function wholeActiveBuild(transaction: Transaction, task: Task): Promise<Link<'build'> | undefined> {
  const { store } = transaction;
  const { active } = store.refs();
  const link = active === undefined ? undefined : new Link('build', active);
  if (transaction.trusted) return link;
  for (const fault of transaction.salvagePacks())
    task.note?.(`The store was damaged: ${fault}. Its sound objects are kept.`);
  if (link && !(await buildIfWhole(store, link.id, undefined, task))) return undefined;
  transaction.trustPacks();
  return link;
}

/** The whole builds from which a new one can take artifacts: the active one, and the last one made if it is another. */
export async function reusableBuilds(transaction: Transaction, task: Task) {
  const { store } = transaction;
  const active = await wholeActiveBuild(transaction, task);
  const { latest } = store.refs();
  const spare = latest && latest !== active?.id ? await buildIfWhole(store, latest, active, task) : undefined;
  return { base: active && (await store.objects.read(active)), spare };
}
