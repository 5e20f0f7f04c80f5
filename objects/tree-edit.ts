import { cutList, MAX_LIST_LENGTH } from './cutting.ts';
import type { Entry, FileEntry, Shard } from './kinds/tree.ts';
import type { Link } from './link.ts';
import { compareText } from './names.ts';
import type { Objects } from './reader.ts';
import { listFolder } from './tree-walk.ts';
import type { ObjectWriter } from './writer.ts';

/** By path, the file's new entry, or `undefined` to remove it. */
export type TreeEdits = Map<string, FileEntry | undefined>;

const nameOf = (item: { name: string }): string => item.name;

function writeFolder(writer: ObjectWriter, entries: Entry[]): Link<'tree'> {
  if (entries.length <= MAX_LIST_LENGTH) return writer.write({ type: 'tree', entries });
  const shardOf = (run: { name: string }[], tree: Link<'tree'>): Shard => ({ name: run[0]?.name ?? '', tree });
  let shards = cutList(entries, nameOf).map((run) => shardOf(run, writer.write({ type: 'tree', entries: run })));
  while (shards.length > MAX_LIST_LENGTH) {
    shards = cutList(shards, nameOf).map((run) => shardOf(run, writer.write({ type: 'tree', shards: run })));
  }
  return writer.write({ type: 'tree', shards });
}

async function editedEntries(
  objects: Objects,
  writer: ObjectWriter,
  base: Link<'tree'> | undefined,
  edits: TreeEdits,
): Promise<Entry[]> {
  const original = new Map((base ? await listFolder(objects, base) : []).map((entry) => [entry.name, entry]));
  const entries = new Map(original);
  const nested = new Map<string, TreeEdits>();
  for (const [path, entry] of edits) {
    const slash = path.indexOf('/');
    if (slash >= 0) {
      const name = path.slice(0, slash);
      nested.set(name, (nested.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
    } else if (entry) entries.set(path, entry);
    else entries.delete(path);
  }
  for (const [name, inner] of nested) {
    const was = original.get(name);
    const children = await editedEntries(objects, writer, was && 'tree' in was ? was.tree : undefined, inner);
    if (children.length > 0) entries.set(name, { name, tree: writeFolder(writer, children) });
    else if (!edits.get(name)) entries.delete(name);
  }
  return [...entries.values()].sort((a, b) => compareText(a.name, b.name));
}

/** Applies `edits` to `base`. The result depends on the files alone, and holds no empty folder below the root. */
export async function editTree(
  objects: Objects,
  writer: ObjectWriter,
  base: Link<'tree'> | undefined,
  edits: TreeEdits,
): Promise<Link<'tree'>> {
  if (base && edits.size === 0) return base;
  return writeFolder(writer, await editedEntries(objects, writer, base, edits));
}
