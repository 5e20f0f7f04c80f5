import { cutList, MAX_LIST_LENGTH } from './cutting.ts';
import type { Entry, FileEntry, Shard } from './kinds/tree.ts';
import type { Link } from './link.ts';
import { compareText } from './names.ts';
import type { Objects } from './reader.ts';
import { findInFolder, shardHolding } from './tree-walk.ts';
import type { ObjectWriter } from './writer.ts';

/** By path, the file's new entry, or `undefined` to remove it. */
export type TreeEdits = Map<string, FileEntry | undefined>;

/** By name, the new entry of one folder, or `undefined` to remove it. */
type FolderChanges = Map<string, Entry | undefined>;

const nameOf = (item: { name: string }): string => item.name;

interface Leaf {
  link: Link<'tree'>;
  entries: Entry[];
}

async function leavesOf(objects: Objects, link: Link<'tree'>): Promise<Leaf[]> {
  const tree = await objects.read(link);
  if ('entries' in tree) return [{ link, entries: tree.entries }];
  return (await Promise.all(tree.shards.map((shard) => leavesOf(objects, shard.tree)))).flat();
}

/** A run of entries that is one of the `stored` leaves is not encoded again. */
function writeFolder(writer: ObjectWriter, entries: Entry[], stored: Leaf[] = []): Link<'tree'> {
  if (entries.length <= MAX_LIST_LENGTH) return writer.write({ type: 'tree', entries });
  const shardOf = (run: { name: string }[], tree: Link<'tree'>): Shard => ({ name: run[0]?.name ?? '', tree });
  const byFirstEntry = new Map(stored.map((leaf) => [leaf.entries[0], leaf]));
  let shards = cutList(entries, nameOf).map((run) => {
    const leaf = byFirstEntry.get(run[0]);
    const isStored = leaf?.entries.length === run.length && leaf.entries.every((entry, at) => entry === run[at]);
    return shardOf(run, isStored ? leaf.link : writer.write({ type: 'tree', entries: run }));
  });
  while (shards.length > MAX_LIST_LENGTH) {
    shards = cutList(shards, nameOf).map((run) => shardOf(run, writer.write({ type: 'tree', shards: run })));
  }
  return writer.write({ type: 'tree', shards });
}

/** Cuts depend on names alone, so entries that keep their names rewrite only the shards that hold them. */
async function replaceEntries(
  objects: Objects,
  writer: ObjectWriter,
  link: Link<'tree'>,
  replacements: Entry[],
): Promise<Link<'tree'>> {
  const tree = await objects.read(link);
  if ('entries' in tree) {
    const byName = new Map(replacements.map((entry) => [entry.name, entry]));
    return writer.write({ type: 'tree', entries: tree.entries.map((entry) => byName.get(entry.name) ?? entry) });
  }
  const byShard = Map.groupBy(replacements, ({ name }) => shardHolding(tree, name));
  const shards: Shard[] = [];
  for (const shard of tree.shards) {
    const held = byShard.get(shard.tree);
    shards.push(held ? { name: shard.name, tree: await replaceEntries(objects, writer, shard.tree, held) } : shard);
  }
  return writer.write({ type: 'tree', shards });
}

/** The new entries, if they are few and each takes the place of one with its name. */
async function asReplacements(objects: Objects, folder: Link<'tree'>, changes: FolderChanges) {
  if (changes.size > MAX_LIST_LENGTH) return undefined;
  const replacements: Entry[] = [];
  for (const [name, entry] of changes) {
    if (!entry || !(await findInFolder(objects, folder, name))) return undefined;
    replacements.push(entry);
  }
  return replacements;
}

/** Gives nothing if the folder is left empty. */
async function editFolder(
  objects: Objects,
  writer: ObjectWriter,
  base: Link<'tree'> | undefined,
  edits: TreeEdits,
): Promise<Link<'tree'> | undefined> {
  const changes: FolderChanges = new Map();
  const nested = new Map<string, TreeEdits>();
  for (const [path, entry] of edits) {
    const slash = path.indexOf('/');
    if (slash >= 0) {
      const name = path.slice(0, slash);
      nested.set(name, (nested.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
    } else changes.set(path, entry);
  }
  for (const [name, inner] of nested) {
    const was = base && (await findInFolder(objects, base, name));
    const tree = await editFolder(objects, writer, was && 'tree' in was ? was.tree : undefined, inner);
    changes.set(name, tree ? { name, tree } : edits.get(name));
  }

  const replacements = base && (await asReplacements(objects, base, changes));
  if (base && replacements) return replaceEntries(objects, writer, base, replacements);
  const leaves = base ? await leavesOf(objects, base) : [];
  const entries = leaves.flatMap((leaf) => leaf.entries).filter(({ name }) => !changes.has(name));
  for (const entry of changes.values()) if (entry) entries.push(entry);
  entries.sort((a, b) => compareText(a.name, b.name));
  return entries.length > 0 ? writeFolder(writer, entries, leaves) : undefined;
}

/** Applies `edits` to `base`. The result depends on the files alone, and holds no empty folder below the root. */
export async function editTree(
  objects: Objects,
  writer: ObjectWriter,
  base: Link<'tree'> | undefined,
  edits: TreeEdits,
): Promise<Link<'tree'>> {
  if (base && edits.size === 0) return base;
  return (await editFolder(objects, writer, base, edits)) ?? writeFolder(writer, []);
}
