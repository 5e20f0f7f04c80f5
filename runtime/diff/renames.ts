import { readLayout } from '../../objects/document.ts';
import type { FileEntry } from '../../objects/kinds/tree.ts';
import { baseName } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import type { FileChange } from '../../objects/tree-diff.ts';

/** One file on both sides of a diff. */
export interface FilePair extends FileChange {
  previousPath?: string;
}

/** The share of the larger file's chunks that two files must have in common to be one file, moved and edited. */
const MIN_SIMILARITY = 0.5;
/** A chunk that more files hold is boilerplate, and says nothing about which of them moved. */
const MAX_HOLDERS = 16;

async function hashOf(objects: Objects, entry: FileEntry | undefined): Promise<string | undefined> {
  return entry && 'artifact' in entry ? (await objects.read(entry.artifact)).hash : entry?.hash;
}

async function chunksOf(objects: Objects, entry: FileEntry | undefined): Promise<Set<string>> {
  const chunks = entry && 'artifact' in entry ? (await readLayout(objects, entry.artifact)).chunks : [];
  return new Set(chunks.map(({ chunk }) => chunk.id));
}

function listUnder<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

type Origins = Map<FileChange, FileChange>;

async function matchEqual(objects: Objects, added: FileChange[], removed: Set<FileChange>, origins: Origins) {
  const byHash = new Map<string, FileChange[]>();
  for (const gone of removed) {
    const hash = await hashOf(objects, gone.before);
    if (hash) listUnder(byHash, hash, gone);
  }
  for (const fresh of added) {
    const candidates = byHash.get((await hashOf(objects, fresh.after)) ?? '') ?? [];
    const namesake = candidates.findIndex(({ path }) => baseName(path) === baseName(fresh.path));
    const [origin] = candidates.splice(Math.max(0, namesake), 1);
    if (origin && removed.delete(origin)) origins.set(fresh, origin);
  }
}

async function matchSimilar(objects: Objects, added: FileChange[], removed: Set<FileChange>, origins: Origins) {
  const holders = new Map<string, { gone: FileChange; size: number }[]>();
  for (const gone of removed) {
    const chunks = await chunksOf(objects, gone.before);
    for (const chunk of chunks) listUnder(holders, chunk, { gone, size: chunks.size });
  }
  for (const fresh of added) {
    const chunks = await chunksOf(objects, fresh.after);
    const shares = new Map<FileChange, number>();
    for (const holding of [...chunks].map((chunk) => holders.get(chunk) ?? [])) {
      for (const { gone, size } of holding.length > MAX_HOLDERS ? [] : holding) {
        if (removed.has(gone)) shares.set(gone, (shares.get(gone) ?? 0) + 1 / Math.max(size, chunks.size));
      }
    }
    const [best] = [...shares].sort((a, b) => b[1] - a[1]);
    if (best && best[1] >= MIN_SIMILARITY - 1e-9 && removed.delete(best[0])) origins.set(fresh, best[0]);
  }
}

/** Joins each removed file with the added one that has its bytes or, failing that, most of its chunks. */
export async function pairRenames(objects: Objects, changes: FileChange[]): Promise<FilePair[]> {
  const added = changes.filter(({ before }) => !before);
  const removed = new Set(changes.filter(({ after }) => !after));
  const origins: Origins = new Map();
  for (const match of [matchEqual, matchSimilar]) {
    const open = added.filter((change) => !origins.has(change));
    if (open.length > 0 && removed.size > 0) await match(objects, open, removed, origins);
  }
  return changes.flatMap((change): FilePair[] => {
    const origin = origins.get(change);
    if (origin) return [{ ...change, before: origin.before, previousPath: origin.path }];
    return change.after || removed.has(change) ? [change] : [];
  });
}
