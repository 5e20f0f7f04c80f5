import type { Entry, FileEntry, Tree } from './kinds/tree.ts';
import type { Link } from './link.ts';
import { compareText, joinPath } from './names.ts';
import type { Objects } from './reader.ts';

export interface FileAt {
  path: string;
  entry: FileEntry;
}

/** The entries of one folder in name order, however it is sharded. */
export async function listFolder(objects: Objects, link: Link<'tree'>): Promise<Entry[]> {
  const tree = await objects.read(link);
  if ('entries' in tree) return tree.entries;
  const shards = await Promise.all(tree.shards.map((shard) => listFolder(objects, shard.tree)));
  return shards.flat();
}

/** The shard of `tree` in which `name` would stand. */
export const shardHolding = (tree: Extract<Tree, { shards: unknown }>, name: string): Link<'tree'> | undefined =>
  tree.shards.findLast((shard) => compareText(shard.name, name) <= 0)?.tree;

export async function findInFolder(objects: Objects, link: Link<'tree'>, name: string): Promise<Entry | undefined> {
  const tree = await objects.read(link);
  if ('entries' in tree) return tree.entries.find((entry) => entry.name === name);
  const shard = shardHolding(tree, name);
  return shard && findInFolder(objects, shard, name);
}

/** Takes a normalised path. The empty path gives the root, as a folder without a name. */
export async function findEntry(objects: Objects, root: Link<'tree'>, path: string): Promise<Entry | undefined> {
  let entry: Entry | undefined = { name: '', tree: root };
  for (const name of path === '' ? [] : path.split('/')) {
    if (!entry || !('tree' in entry)) return undefined;
    entry = await findInFolder(objects, entry.tree, name);
  }
  return entry;
}

/** Every file under `link`, depth first in name order, with `prefix` before each path. */
export async function* walkFiles(objects: Objects, link: Link<'tree'>, prefix = ''): AsyncGenerator<FileAt> {
  for (const entry of await listFolder(objects, link)) {
    const path = joinPath(prefix, entry.name);
    if ('tree' in entry) yield* walkFiles(objects, entry.tree, path);
    else yield { path, entry };
  }
}
