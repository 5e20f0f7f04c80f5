import { type Entry, standingOf } from '../../objects/kinds/tree.ts';
import { shortBuildId } from '../../objects/link.ts';
import { joinPath, normalisePath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, listFolder, walkFiles } from '../../objects/tree-walk.ts';
import type { BrowseEntry, BrowseRequest, Window } from '../contracts/catalogue.ts';
import { authorshipOf } from '../model-written.ts';
import { notFound, titleOf } from '../sources/find-source.ts';
import { SKIP_MESSAGES } from '../warnings.ts';
import type { OpenBuild } from './host.ts';
import { windowOf } from './window.ts';

interface EntryAt {
  path: string;
  entry: Entry;
}

async function describeEntry(objects: Objects, { path, entry }: EntryAt): Promise<BrowseEntry> {
  if ('tree' in entry) return { path, kind: 'folder' };
  if ('skipped' in entry) return { path, kind: 'skipped', reason: SKIP_MESSAGES[entry.skipped] };
  const artifact = await objects.read(entry.artifact);
  const { title, mediaType, size, tables } = artifact;
  const { status, authority, supersedes } = standingOf(entry);
  return {
    path,
    kind: 'document',
    title: titleOf(path, title),
    mediaType,
    bytes: size,
    ...(tables.length > 0 && { tables: tables.length }),
    status,
    authority,
    ...authorshipOf(artifact),
    ...(supersedes.length > 0 && { supersedes }),
  };
}

/** Reads the artifacts of the window alone. */
async function describeEntries(objects: Objects, all: EntryAt[], window: Window) {
  const { items, extent } = windowOf(all, window);
  return { entries: await Promise.all(items.map((item) => describeEntry(objects, item))), ...extent };
}

/** Lists a folder, or outlines a document. */
export async function browse({ link, objects, runtime }: OpenBuild, request: BrowseRequest) {
  const path = normalisePath(request.path ?? '');
  const entry = await findEntry(objects, (await objects.read(link)).tree, path);
  if (!entry) {
    throw notFound(`Build ${shortBuildId(link)} has nothing at ${request.path}.`, 'Browse the folder above it.');
  }
  const own = await describeEntry(objects, { path, entry });
  if ('skipped' in entry) return { ...own, total: 0 };
  if ('artifact' in entry) {
    const { items, extent } = windowOf((await runtime.outline({ path })).headings, request);
    return { ...own, headings: items, ...extent };
  }
  const all = request.recursive
    ? await Array.fromAsync(walkFiles(objects, entry.tree, path))
    : (await listFolder(objects, entry.tree)).map((child) => ({ path: joinPath(path, child.name), entry: child }));
  return { ...own, ...(await describeEntries(objects, all, request)) };
}

export async function listSources({ link, objects }: OpenBuild, window: Window) {
  const files = await Array.fromAsync(walkFiles(objects, (await objects.read(link)).tree));
  const { entries, ...extent } = await describeEntries(objects, files, window);
  return { sources: entries, ...extent };
}
