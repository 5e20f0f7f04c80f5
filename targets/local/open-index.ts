import type { Link } from '../../objects/link.ts';
import { Catalogue } from '../../runtime/projection/catalogue.ts';
import { SearchIndex } from '../../runtime/projection/search-index.ts';
import { encodeCatalogue, readCatalogue } from './saved-catalogue.ts';
import type { SlotDatabase } from './slot-database.ts';
import { CATALOGUE_SUFFIX, type SlotFolder } from './slot-folder.ts';
import { patchedSince } from './slot-journal.ts';

/**
 * Reads as little of a slot as it can, by starting from a catalogue of one of its earlier states: that of an index in
 * `open`, by stamp, or else the saved one.
 */
export async function openIndex(
  folder: SlotFolder,
  slot: SlotDatabase,
  { build, stamp }: { build: Link<'build'>; stamp: string },
  open: Map<string, Promise<SearchIndex>>,
): Promise<SearchIndex> {
  const since = open.size > 0 ? await patchedSince(slot, [...open.keys()]) : undefined;
  const earlier = since && (await open.get(since.stamp)?.catch(() => undefined));
  if (since && earlier) return SearchIndex.afterPatch(slot, stamp, earlier.catalogue, since.paths);

  const path = slot.path + CATALOGUE_SUFFIX;
  const saved = readCatalogue(path);
  const isCurrent = saved?.stamp === stamp;
  const paths = isCurrent ? [] : saved && (await patchedSince(slot, [saved.stamp]))?.paths;
  const index = await (saved && paths
    ? SearchIndex.afterPatch(slot, stamp, new Catalogue(saved.columns), paths)
    : SearchIndex.open(slot, build));
  if (!isCurrent)
    folder.writeIfPossible(path, encodeCatalogue({ stamp: index.stamp, columns: index.catalogue.columns }));
  return index;
}
