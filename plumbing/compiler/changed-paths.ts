import fs from 'node:fs';
import { join } from 'node:path';
import type { Link } from '../../objects/link.ts';
import { isWithin, joinPath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, listFolder } from '../../objects/tree-walk.ts';
import { foldPath } from './discovery/collisions.ts';

/** All that changed since a build lies at or under these paths. */
export interface ChangedPaths {
  paths: string[];
  /** Each names a file of that build, so no name is new. */
  areKnown: boolean;
}

export type FolderEntry = Pick<fs.Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

function entryIn(folder: string, name: string): FolderEntry | undefined {
  const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
  return stats && Object.assign(stats, { name });
}

/**
 * The entries of a folder that lead to the changed paths, found without listing it. It gives nothing where only a
 * listing can tell: a new name may collide with another, and one past ASCII may be there in several Unicode forms.
 */
export function entriesLeadingTo(
  { paths, areKnown }: ChangedPaths,
  folder: { absolute: string; path: string },
): FolderEntry[] | undefined {
  if (!areKnown) return undefined;
  const start = joinPath(folder.path, '');
  const names = new Set(
    paths.flatMap((path) => (path.startsWith(start) ? path.slice(start.length).split('/', 1) : [])),
  );
  const entries = [...names].map((name) => (/^[ -~]+$/.test(name) ? entryIn(folder.absolute, name) : undefined));
  return entries.every((entry) => entry !== undefined) ? entries : undefined;
}

/**
 * Tells whether a path lies at, under or above one that changed. It compares folded paths, so that a name which
 * collides with a changed one is concerned too.
 */
export function concernedBy(changed: string[]): (path: string) => boolean {
  const all = changed.map(foldPath);
  return (path) => {
    const folded = foldPath(path);
    return all.some((one) => isWithin(folded, one) || isWithin(one, folded));
  };
}

/** The files of `tree` that the changed paths concern. */
export async function pathsConcerned(objects: Objects, tree: Link<'tree'>, changed: string[]): Promise<string[]> {
  const found = new Set<string>();
  const others: string[] = [];
  for (const path of changed) {
    // No two names in a build collide, so a path that names a file concerns no other.
    const entry = await findEntry(objects, tree, path);
    if (entry && !('tree' in entry)) found.add(path);
    else others.push(path);
  }
  const isConcerned = concernedBy(others);
  async function search(folder: Link<'tree'>, prefix: string): Promise<void> {
    for (const entry of await listFolder(objects, folder)) {
      const path = joinPath(prefix, entry.name);
      if (!isConcerned(path)) continue;
      if ('tree' in entry) await search(entry.tree, path);
      else found.add(path);
    }
  }
  if (others.length > 0) await search(tree, '');
  return [...found];
}
