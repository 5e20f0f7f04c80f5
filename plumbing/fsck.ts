import { type ErrorCode, hasCode, LoreError } from '../objects/errors.ts';
import { buildIdOf, Link } from '../objects/link.ts';
import { joinPath } from '../objects/names.ts';
import { decodeForeignObject, invalidObject, type LoreObject, linksOf } from '../objects/object.ts';
import { repairHistory } from '../objects/store/repair-history.ts';
import type { Store } from '../objects/store/store.ts';
import { namedBuilds } from './gc.ts';
import type { Repository } from './repository.ts';
import { checkpoint, checkpointDue, type Task } from './task.ts';

export interface Problem {
  code: ErrorCode;
  message: string;
  /** The first build and path found to need the object. */
  buildId?: string;
  path?: string;
}

export interface StoreReport {
  builds: number;
  objects: number;
  problems: Problem[];
}

interface Visit {
  link: Link;
  path: string;
}

function childrenOf(object: LoreObject, path: string): Visit[] {
  if (object.type !== 'tree' || !('entries' in object)) return linksOf(object).map((link) => ({ link, path }));
  return object.entries.flatMap((entry): Visit[] =>
    'skipped' in entry
      ? []
      : [{ link: 'tree' in entry ? entry.tree : entry.artifact, path: joinPath(path, entry.name) }],
  );
}

/** With a damaged log, the refs still name some builds. */
function buildsToCheck(store: Store, problems: Problem[]): Link<'build'>[] {
  const byRefs = () => {
    const { active, previous, tags } = store.refs();
    return [active, previous, ...tags.map(({ build }) => build)].flatMap((id) => (id ? [new Link('build', id)] : []));
  };
  for (const list of [() => namedBuilds(store), byRefs]) {
    try {
      return list();
    } catch (error) {
      if (!(error instanceof LoreError) || error.code !== 'LORE_E_STORE_DAMAGED') throw error;
      if (problems.length === 0) problems.push({ code: error.code, message: error.message });
    }
  }
  return [];
}

async function checkObjects(store: Store, builds: Link<'build'>[], problems: Problem[], task: Task): Promise<number> {
  const seen = new Set<string>();
  for (const build of builds) {
    const stack: Visit[] = [{ link: build, path: '' }];
    for (let visit = stack.pop(); visit; visit = stack.pop()) {
      const { link, path } = visit;
      if (seen.has(link.id)) continue;
      seen.add(link.id);
      try {
        const object = decodeForeignObject(link.id, await store.objects.bytes(link.id, link.kind));
        if (object.type !== link.kind) throw invalidObject(link.id, `it is a ${object.type}, not a ${link.kind}`);
        for (const child of childrenOf(object, path).reverse()) stack.push(child);
      } catch (error) {
        if (!(error instanceof LoreError) || hasCode(error, 'LORE_E_FORMAT_UNSUPPORTED')) throw error;
        problems.push({ code: error.code, message: error.message, buildId: buildIdOf(build), ...(path && { path }) });
      }
      task.progress?.('Checking', seen.size);
      if (checkpointDue()) await checkpoint(task);
    }
  }
  return seen.size;
}

async function checkOnce(repository: Repository, task: Task): Promise<StoreReport> {
  const { store } = repository;
  const problems: Problem[] = [];
  const builds = buildsToCheck(store, problems);
  for (const pack of store.packs.rescan()) {
    const fault = pack.fault();
    if (fault) problems.push({ code: 'LORE_E_STORE_DAMAGED', message: `${fault}.` });
  }
  if (problems.length > 0) store.doubtPacks();
  const objects = await checkObjects(store, builds, problems, task);
  for (const message of (await repository.slots()).check())
    problems.push({ code: 'LORE_E_PROJECTION_INVALID', message });
  return { builds: builds.length, objects, problems };
}

/** Verifies refs, log, packs, every object of every build, and the projections. It takes no lock. */
export async function checkStore(repository: Repository, task: Task = {}): Promise<StoreReport> {
  for (;;) {
    const before = repository.store.packs.fingerprint();
    const report = await checkOnce(repository, task);
    // What a prune removes in the meantime is not lost.
    if (report.problems.length === 0 || repository.store.packs.fingerprint() === before) return report;
  }
}

/** Mends what can be mended without the sources, and tells what it did. */
export function repairStore(repository: Repository, task: Task = {}): Promise<string[]> {
  return repository.exclusive(task, async (transaction) => {
    const repairs = [
      ...repairHistory(transaction),
      ...transaction.salvagePacks().map((fault) => `Kept the sound objects of a pack, since ${fault}`),
    ];
    repository.store.doubtPacks();
    const slots = await repository.slots();
    if (slots.check().length === 0) return repairs;
    slots.clear();
    return [...repairs, 'Removed the damaged search indexes, which are made again when needed'];
  });
}
