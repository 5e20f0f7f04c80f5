import fs from 'node:fs';
import { hasCode, isDamage, LoreError, messageOf } from '../objects/errors.ts';
import type { Entry } from '../objects/kinds/tree.ts';
import { Link, shortBuildId } from '../objects/link.ts';
import { joinPath } from '../objects/names.ts';
import type { Objects } from '../objects/reader.ts';
import type { Refs } from '../objects/store/refs.ts';
import type { Store } from '../objects/store/store.ts';
import { findEntry, listFolder } from '../objects/tree-walk.ts';
import { invalidArgument } from './command/input.ts';
import { type Collected, collectGarbage, namedBuilds } from './gc.ts';
import type { Repository } from './repository.ts';
import type { Task } from './task.ts';

/** All builds but the active one, the `keep` before it, the last one made and those with a tag. */
export function buildsPastRetention(store: Store, keep: number): Link<'build'>[] {
  const refs = store.refs();
  const recent = [...new Set(store.history(refs).stack.map(({ build }) => build))].slice(0, keep + 1);
  const kept = new Set([...recent, refs.active, refs.latest, ...refs.tags.map(({ build }) => build)]);
  return namedBuilds(store).filter(({ id }) => !kept.has(id));
}

/** Finds a file by the hash of its source. Each folder is searched once, however many builds share it. */
function fileFinder(objects: Objects, isSought: (hash: string) => boolean) {
  const searched = new Map<string, string | undefined>();
  async function search(link: Link<'tree'>): Promise<string | undefined> {
    for (const entry of await listFolder(objects, link)) {
      const below = await find(entry);
      if (below !== undefined) return below === '' ? entry.name : joinPath(entry.name, below);
    }
    return undefined;
  }
  /** The path of the first such file under `entry`, which is empty if `entry` is one. */
  async function find(entry: Entry): Promise<string | undefined> {
    if ('skipped' in entry) return undefined;
    if ('artifact' in entry) {
      const { hash, size } = await objects.read(entry.artifact);
      return size > 0 && isSought(hash) ? '' : undefined;
    }
    if (!searched.has(entry.tree.id)) searched.set(entry.tree.id, await search(entry.tree));
    return searched.get(entry.tree.id);
  }
  return find;
}

/**
 * By build, where it holds the file or folder at `path`: there, or under another name with the same bytes.
 * A build that is too damaged to tell counts as holding it.
 */
async function buildsContaining(objects: Objects, builds: Link<'build'>[], path: string) {
  const hashes = new Set<string>();
  const collect = fileFinder(objects, (hash) => {
    hashes.add(hash);
    return false;
  });
  const findCopy = fileFinder(objects, (hash) => hashes.has(hash));
  const holders = new Map<string, string>();
  const atPath = async (tree: Link<'tree'>) => {
    const entry = await findEntry(objects, tree, path);
    if (entry) await collect(entry);
    return entry && path;
  };
  for (const locate of [atPath, (tree: Link<'tree'>) => findCopy({ name: '', tree })]) {
    for (const build of builds.filter(({ id }) => !holders.has(id))) {
      try {
        const found = await locate((await objects.read(build)).tree);
        if (found !== undefined) holders.set(build.id, found);
      } catch (error) {
        if (!isDamage(error)) throw error;
        holders.set(build.id, path);
      }
    }
  }
  return holders;
}

/** The builds to drop so that no object of `path` is left. The active build cannot be one of them. */
export async function buildsToPurge(store: Store, path: string): Promise<Link<'build'>[]> {
  const holders = await buildsContaining(store.objects, namedBuilds(store), path);
  const inActive = holders.get(store.refs().active ?? '');
  if (inActive !== undefined) {
    throw invalidArgument(
      `The active build holds ${inActive}${inActive === path ? '' : `, which has the same content as ${path}`}.`,
      'Delete the file or list it in .loreignore, run `lore build`, and then prune.',
    );
  }
  if (holders.size > 0) return [...holders.keys()].map((id) => new Link('build', id));
  const step = 'Check the path. `lore gc` removes the objects that no build holds.';
  throw new LoreError('LORE_E_NOT_FOUND', `No build holds ${path}.`, step);
}

/** Refuses a plan that was made at an earlier `generation` of the refs, or that drops the active build. */
export function checkPlan(refs: Refs, generation: number, builds: Link<'build'>[]): void {
  if (refs.generation !== generation) {
    throw new LoreError('LORE_E_REF_CONFLICT', 'History changed after the plan was made.', 'Run `lore prune` again.');
  }
  const active = builds.find(({ id }) => id === refs.active);
  if (active) throw invalidArgument(`${shortBuildId(active)} is the active build.`, 'Activate another one first.');
}

export interface PruneOptions extends Task {
  /** The generation of the refs for which the plan was made and shown. */
  generation: number;
  /** Also empty every cache, and spare nothing for readers or scripts. */
  purge: boolean;
}

/** Drops `builds` with their tags from history, then collects the garbage. */
export function pruneBuilds(
  repository: Repository,
  builds: Link<'build'>[],
  options: PruneOptions,
): Promise<Collected> {
  const { store } = repository;
  return repository.exclusive(options, async (transaction) => {
    const refs = store.refs();
    checkPlan(refs, options.generation, builds);
    const ids = builds.map(({ id }) => id);
    // These go before the builds do, so that after a crash a plain `gc` finishes the job.
    transaction.writeRefs({ ...refs, recent: options.purge ? [] : refs.recent.filter(({ id }) => !ids.includes(id)) });
    if (options.purge) {
      (await repository.slots()).clear();
      fs.rmSync(store.cache.folder, { recursive: true, force: true, maxRetries: 3 });
    }
    transaction.commit([{ event: 'prune', builds: ids }]);
    try {
      return await collectGarbage(repository, transaction, { ...options, despiteDamage: options.purge });
    } catch (error) {
      if (!hasCode(error, 'LORE_E_STORE_DAMAGED')) throw error;
      options.note?.(`Warning: ${messageOf(error)}`);
      return { kept: store.packs.ids().length, removed: 0, freedBytes: 0 };
    }
  });
}
