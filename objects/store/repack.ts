import fs from 'node:fs';
import { join } from 'node:path';
import { decodeValue } from '../codec.ts';
import { KINDS, type Kind } from '../link.ts';
import { syncFolder } from './disk.ts';
import type { Pack } from './pack.ts';
import { PackWriter } from './pack-writer.ts';
import type { Packs } from './packs.ts';

const MAX_PACKS = 16;

function kindOf(bytes: Uint8Array): Kind | undefined {
  try {
    const value = decodeValue(bytes);
    return KINDS.find((kind) => typeof value === 'object' && value !== null && 'type' in value && value.type === kind);
  } catch {
    return undefined;
  }
}

/** Replaces `old` with one pack of their readable objects that `keep` accepts. Needs the lock. */
export function repack(packs: Packs, old: Pack[], scratch: string, keep: (id: string) => boolean = () => true): void {
  if (old.length === 0) return;
  const writer = new PackWriter(scratch);
  let published: string | undefined;
  try {
    for (const pack of old) {
      for (const [id, bytes] of pack.salvage()) {
        const kind = keep(id) && !writer.has(id) ? kindOf(bytes) : undefined;
        if (kind) writer.add(id, bytes, kind);
      }
    }
    if (writer.count > 0) published = writer.publish(packs.folder);
  } finally {
    writer.discard();
  }
  for (const { name } of old.filter((pack) => pack.name !== published)) {
    // The index goes last: without its pack it means nothing, while a pack without one would be salvaged.
    for (const ending of ['pack', 'idx']) fs.rmSync(join(packs.folder, `${name}.${ending}`), { force: true });
  }
  syncFolder(packs.folder);
  packs.close();
}

/** Once packs pile up, the small ones to merge so that each that stays is twice all smaller ones together. */
export function packsToMerge(packs: Pack[]): Pack[] {
  if (packs.length <= MAX_PACKS) return [];
  const rising = packs.toSorted((a, b) => a.size - b.size);
  let [count, smaller] = [0, 0];
  for (const [index, pack] of rising.entries()) {
    if (pack.size < 2 * smaller) count = index + 1;
    smaller += pack.size;
  }
  return rising.slice(0, count);
}
