import fs from 'node:fs';
import { join } from 'node:path';
import { buildIdOf, Link } from '../../objects/link.ts';
import { baseName } from '../../objects/names.ts';
import type { LogEvent } from '../../objects/store/log.ts';
import type { Transaction } from '../../objects/store/transaction.ts';
import { materialise } from '../materialise.ts';
import type { Repository } from '../repository.ts';
import { checkTagName } from '../revisions.ts';
import { checkpoint, type Task } from '../task.ts';
import type { EarlyDocument } from './inspection/early-indexer.ts';
import { type Delivery, type Received, type ReceiveOptions, receiveBuilds } from './receive.ts';

export interface Import extends Delivery {
  /** The build that was asked for. `builds` are others that come with it. */
  head: Link<'build'>;
  /** Each must name `head` or one of `builds`. */
  tags?: { name: string; build: string }[] | undefined;
  /** For the log, such as "Pulled from origin". */
  message: string;
}

export interface ImportOptions extends ReceiveOptions {
  /** Whether to make the head active, and pin it. The default is to do so only where no build is active. */
  activate?: boolean | undefined;
}

export interface Imported {
  buildId: string;
  name: string;
  /** Whether it is the active build now. */
  active: boolean;
  previousBuildId: string | null;
  /** Whether any ref moved, or any build is new to the project. */
  changed: boolean;
  /** How many objects were new to the store. */
  objects: number;
}

/** With no projection to patch, indexing runs beside checking, in a slot that counts only once the build does. */
async function receiveAndMaterialise(
  repository: Repository,
  transaction: Transaction,
  delivery: Delivery,
  head: Link<'build'>,
  options: ReceiveOptions,
): Promise<Received> {
  const slots = await repository.slots();
  const early = delivery.runs && slots.heldBuilds().length === 0 ? slots.beginFresh() : undefined;
  const onDocument =
    early &&
    (({ path, document }: EarlyDocument) =>
      early.add(path, { name: baseName(path), artifact: new Link('artifact', document.artifact) }, document));
  try {
    const received = await receiveBuilds(transaction, delivery, { ...options, onDocument });
    await materialise(repository, head, options, early);
    return received;
  } finally {
    early?.abort();
  }
}

/** Checks builds from outside, stores and logs them, and moves the refs, all in one step or not at all. */
export async function importBuilds(
  repository: Repository,
  transaction: Transaction,
  { head, tags = [], message, ...delivery }: Import,
  options: ImportOptions,
): Promise<Imported> {
  const { store, objects } = repository;
  for (const { name } of tags) checkTagName(name);
  const builds = [...new Map([head, ...delivery.builds].map((link) => [link.id, link])).values()];
  const refs = store.refs();
  const logged = store.history(refs).builds;
  const events: LogEvent[] = builds
    .filter(({ id }) => !logged.has(id))
    .reverse()
    .map(({ id }) => ({ event: 'import', build: id, message }));
  for (const tag of tags) events.push({ event: 'tag', ...tag });

  const activate = options.activate ?? refs.active === undefined;
  const received = activate
    ? await receiveAndMaterialise(repository, transaction, { ...delivery, builds }, head, options)
    : await receiveBuilds(transaction, { ...delivery, builds }, options);
  if (activate && refs.active !== head.id) events.push({ event: 'activate', build: head.id, pinned: true });
  await checkpoint(options);
  const { active } = transaction.commit(events);
  if (activate) transaction.trustPacks();
  return {
    buildId: buildIdOf(head),
    name: (await objects.read(head)).name,
    active: active === head.id,
    previousBuildId: refs.active ? `lore_${refs.active}` : null,
    changed: events.length > 0,
    objects: received.objects,
  };
}

/** Where a pull keeps what it has fetched, so that it can resume. */
export const downloadsFolder = ({ store }: Repository): string => join(store.cache.folder, 'downloads');

async function removeUnusedStore(repository: Repository): Promise<void> {
  const { store } = repository;
  try {
    await store.exclusive({ waitMs: 0 }, () => {
      if (store.refs().generation > 0 || store.packs.all.length > 0 || fs.existsSync(downloadsFolder(repository)))
        return;
      repository.close();
      fs.rmSync(store.paths.folder, { recursive: true });
    });
  } catch {
    // Another command is using the store, or the system keeps the open lock file. An empty store does no harm.
  }
}

/** Runs `change` under the lock. If it fails in a folder that had no store, that folder does not become a project. */
export async function importing<T>(
  repository: Repository,
  task: Task,
  change: (transaction: Transaction) => Promise<T>,
) {
  const isFirstUse = !fs.existsSync(repository.store.paths.folder);
  try {
    return await repository.exclusive(task, change);
  } catch (error) {
    if (isFirstUse) await removeUnusedStore(repository);
    throw error;
  }
}
