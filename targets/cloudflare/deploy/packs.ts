import type { Link } from '../../../objects/link.ts';
import { linksOf } from '../../../objects/object.ts';
import { ObjectReader } from '../../../objects/reader.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { locate, type Pack, PackBuilder, type PackIndex, sizeOfPack } from '../storage/pack.ts';
import { damagedTarget, PackedObjects } from '../storage/packed-objects.ts';
import type { Lease } from './lease.ts';
import { packPrefix, pause, type Supply, type Target, type Watch } from './target.ts';
import { type Write, write } from './writes.ts';

const DOWNLOADED_BYTES = 64 * 1024 * 1024;
const OBJECTS_BETWEEN_PAUSES = 500;

/** Visits each object under `roots` once, after all that it links to. It does not enter an object that `isHeld`. */
export async function walkChildrenFirst(
  objects: ObjectReader,
  roots: Link[],
  isHeld: (id: string) => boolean,
  visit: (link: Link) => Promise<void> | void,
  watch: Watch,
): Promise<void> {
  const seen = new Set<string>();
  async function enter(link: Link): Promise<void> {
    if (seen.has(link.id) || isHeld(link.id)) return;
    seen.add(link.id);
    if (seen.size % OBJECTS_BETWEEN_PAUSES === 0) await pause(watch, 'Reading objects', seen.size);
    if (link.kind !== 'chunk') for (const child of linksOf(await objects.read(link))) await enter(child);
    await visit(link);
  }
  for (const root of roots) await enter(root);
}

/** Children come first, so a target that has an object always has all under it, and the walk can stop there. */
export async function packMissing(target: Target, held: PackIndex[], objects: ObjectReader, build: Link, watch: Watch) {
  const builder = new PackBuilder(packPrefix(target));
  const add = async ({ kind, id }: Link) => builder.add(kind, id, await objects.bytes(id, kind));
  await walkChildrenFirst(objects, [build], (id) => locate(held, id) !== undefined, add, watch);
  return builder.finish();
}

export const listPack = ({ key, ends, entries }: PackIndex, { live }: { live: boolean }): Write => ({
  ...write(
    (held) => `INSERT OR IGNORE INTO lore_packs SELECT ?, ${Number(live)}, ?, ? WHERE ${held}`,
    key,
    JSON.stringify(ends),
    entries,
  ),
  rows: 2,
});

/** Each pack is listed as soon as it is stored, so a later attempt need not send it. */
export async function uploadPacks(target: Target, lease: Lease, packs: Pack[], live: boolean, watch: Watch) {
  for (const [done, pack] of packs.entries()) {
    watch.progress?.('Uploading', done, packs.length);
    await target.bucket.put(pack.key, pack.bytes);
    await lease.write([listPack(pack, { live })]);
  }
}

/** Rejects unless R2 has each pack at its full size. */
export async function checkPacksStored(target: Target, packs: PackIndex[]): Promise<void> {
  const sizes = await target.bucket.list(packPrefix(target));
  const lost = packs.find((pack) => sizes.get(pack.key) !== sizeOfPack(pack));
  if (lost) throw damagedTarget(`${lost.key} is missing from the bucket, or is not its full size`);
}

/** Reads objects back from a target. The API serves whole packs only, so recent ones are kept. */
export function remoteSource({ bucket }: Target, packs: PackIndex[]): PackedObjects {
  const downloads = new RecentCache<string, Promise<Uint8Array | undefined>>(DOWNLOADED_BYTES);
  const sizes = new Map(packs.map((pack) => [pack.key, sizeOfPack(pack)]));
  return new PackedObjects({
    packs: async () => packs,
    async range({ key, start, end }) {
      let download = downloads.get(key);
      if (!download) {
        download = bucket.get(key);
        downloads.set(key, download, sizes.get(key) ?? 0);
      }
      return (await download)?.subarray(start, end);
    },
  });
}

/** What the project has of its own, which is read in preference to the target's copy. */
export interface LocalCopies {
  get(id: string): Uint8Array | undefined;
}

/** Supplies every build of the target. */
export function supplyFromTarget(target: Target, packs: PackIndex[], local: LocalCopies): Supply {
  const remote = remoteSource(target, packs);
  return {
    objects: new ObjectReader({ get: (id) => local.get(id) ?? remote.get(id) }, sha256),
    holds: (build) => locate(packs, build) !== undefined,
  };
}
