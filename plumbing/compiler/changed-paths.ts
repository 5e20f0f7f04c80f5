import type { Link } from '../../objects/link.ts';
import { isWithin, joinPath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, listFolder } from '../../objects/tree-walk.ts';
import { foldPath } from './discovery/collisions.ts';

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
