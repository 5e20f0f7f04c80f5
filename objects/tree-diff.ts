import { type Entry, type FileEntry, sameEntry } from './kinds/tree.ts';
import type { Link } from './link.ts';
import { compareText, joinPath } from './names.ts';
import type { Objects } from './reader.ts';

/** At least one side is there, and the two differ. */
export interface FileChange {
  path: string;
  before?: FileEntry | undefined;
  after?: FileEntry | undefined;
}

type Folder = Link<'tree'> | undefined;

/** The entries of both folders, leaving out the shards that they share. */
async function unsharedEntries(objects: Objects, before: Folder, after: Folder): Promise<[Entry[], Entry[]]> {
  const sides = [before, after].map((link) => ({ links: link ? [link] : [], entries: [] as Entry[] }));
  while (sides.some((side) => side.links.length > 0)) {
    const ids = sides.map((side) => new Set(side.links.map((link) => link.id)));
    for (const side of sides) {
      const unshared = side.links.filter((link) => !ids.every((held) => held.has(link.id)));
      const trees = await Promise.all(unshared.map((link) => objects.read(link)));
      side.links = trees.flatMap((tree) => ('shards' in tree ? tree.shards.map((shard) => shard.tree) : []));
      side.entries = side.entries.concat(trees.flatMap((tree) => ('entries' in tree ? tree.entries : [])));
    }
  }
  return [sides[0]?.entries ?? [], sides[1]?.entries ?? []];
}

const fileOf = (entry?: Entry): FileEntry | undefined => (entry && !('tree' in entry) ? entry : undefined);
const folderOf = (entry?: Entry): Folder => (entry && 'tree' in entry ? entry.tree : undefined);

/** The files that differ, depth first in name order. The walk stops at equal IDs, so its cost follows the change. */
export async function* diffTrees(
  objects: Objects,
  before: Folder,
  after: Folder,
  prefix = '',
): AsyncGenerator<FileChange> {
  if (before?.id === after?.id) return;
  const [oldEntries, newEntries] = await unsharedEntries(objects, before, after);
  const old = new Map(oldEntries.map((entry) => [entry.name, entry]));
  const fresh = new Map(newEntries.map((entry) => [entry.name, entry]));
  for (const name of [...new Set([...old.keys(), ...fresh.keys()])].sort(compareText)) {
    const [left, right] = [old.get(name), fresh.get(name)];
    if (sameEntry(left, right)) continue;
    const path = joinPath(prefix, name);
    if (fileOf(left) || fileOf(right)) yield { path, before: fileOf(left), after: fileOf(right) };
    if (folderOf(left) || folderOf(right)) yield* diffTrees(objects, folderOf(left), folderOf(right), path);
  }
}
