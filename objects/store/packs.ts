import fs from 'node:fs';
import { join } from 'node:path';
import type { ObjectSource } from '../reader.ts';
import { RecentCache } from '../recent-cache.ts';
import { ifPresent } from './disk.ts';
import { Pack } from './pack.ts';

const PACK_FILE = /^([0-9a-f]{64})\.pack$/;
const CACHED_BLOCK_BYTES = 8 * 1024 * 1024;

/** The packs in a folder, as one source of objects. Reading takes no lock. */
export class Packs implements ObjectSource {
  readonly folder: string;
  #packs: Pack[] | undefined;
  #blocks = new RecentCache<string, Buffer>(CACHED_BLOCK_BYTES);

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Largest first, as of the last look at the folder. */
  get all(): Pack[] {
    return this.#packs ?? this.rescan();
  }

  get(id: string): Uint8Array | undefined {
    const key = Buffer.from(id, 'hex');
    return this.#find(key, this.all) ?? this.#find(key, this.rescan());
  }

  has(id: string): boolean {
    const key = Buffer.from(id, 'hex');
    return this.all.some((pack) => pack.index?.find(key));
  }

  /** The stored IDs that start with `prefix`, sorted. */
  ids(prefix = ''): string[] {
    const ids = this.rescan().flatMap((pack) => [...(pack.index?.entries(prefix) ?? [])].map(([id]) => id));
    return [...new Set(ids)].sort();
  }

  /** Changes whenever a file in the folder does. */
  fingerprint(): string {
    const describe = (name: string) => {
      const stats = fs.statSync(join(this.folder, name), { throwIfNoEntry: false });
      return [name, stats?.size, stats?.mtimeMs, stats?.ctimeMs].join(' ');
    };
    return this.#files().sort().map(describe).join('\n');
  }

  /** A merge publishes its pack before it removes the old ones, so a listing in which one vanished is taken again. */
  rescan(): Pack[] {
    const open = new Map(this.#packs?.map((pack) => [pack.name, pack]));
    let names = this.#packNames();
    for (let settled = false; !settled; ) {
      for (const name of names) {
        if (open.get(name)?.index) continue;
        open.get(name)?.close();
        open.delete(name);
        const pack = ifPresent(() => new Pack(this.folder, name));
        if (pack) open.set(name, pack);
      }
      const again = this.#packNames();
      settled = again.join() === names.join();
      names = again;
    }
    for (const pack of open.values()) if (!names.includes(pack.name)) pack.close();
    this.#packs = names.flatMap((name) => open.get(name) ?? []).sort((a, b) => b.size - a.size);
    return this.#packs;
  }

  /** Also forgets what was read. The next use opens the packs afresh. */
  close(): void {
    for (const pack of this.#packs ?? []) pack.close();
    this.#packs = undefined;
    this.#blocks = new RecentCache(CACHED_BLOCK_BYTES);
  }

  #find(id: Buffer, packs: Pack[]): Uint8Array | undefined {
    for (const pack of packs) {
      const bytes = pack.get(id, this.#blocks);
      if (bytes) return bytes;
    }
    return undefined;
  }

  #files(): string[] {
    return ifPresent(() => fs.readdirSync(this.folder)) ?? [];
  }

  #packNames(): string[] {
    return this.#files()
      .flatMap((file) => PACK_FILE.exec(file)?.[1] ?? [])
      .sort();
  }
}
