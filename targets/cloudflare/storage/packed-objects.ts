import { LoreError } from '../../../objects/errors.ts';
import type { ObjectSource } from '../../../objects/reader.ts';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { decodeBlock, type Location, locate, type PackIndex } from './pack.ts';

export interface PackReader {
  /** The live packs. With `isStale`, a list that was kept must be read again. */
  packs(isStale: boolean): Promise<readonly PackIndex[]>;
  /** Nothing if the pack is gone. */
  range(location: Location): Promise<Uint8Array | undefined>;
}

export type BlockCache = RecentCache<string, Uint8Array[]>;
export const blockCache = (): BlockCache => new RecentCache(8 * 1024 * 1024);

export const damagedTarget = (what: string): LoreError =>
  new LoreError(
    'LORE_E_OBJECT_DAMAGED',
    `The target is damaged: ${what}.`,
    'Run `lore deploy --repair` from a project that has the build.',
  );

/** Reads the objects of a target a block at a time. */
export class PackedObjects implements ObjectSource {
  readonly #reader: PackReader;
  readonly #blocks: BlockCache;
  readonly #pending = new Map<string, Promise<Uint8Array[] | undefined>>();

  constructor(reader: PackReader, blocks = blockCache()) {
    this.#reader = reader;
    this.#blocks = blocks;
  }

  /** A deploy may have added the object, or a prune moved it, since the packs were listed. */
  async get(id: string): Promise<Uint8Array | undefined> {
    for (const isStale of [false, true]) {
      const location = locate(await this.#reader.packs(isStale), id);
      const block = location && (await this.#block(location));
      if (block) return block[location.position];
    }
    return undefined;
  }

  async #block(location: Location): Promise<Uint8Array[] | undefined> {
    const name = `${location.key} ${location.start}`;
    const cached = this.#blocks.get(name);
    if (cached) return cached;
    const pending = this.#pending.get(name) ?? this.#fetch(name, location).finally(() => this.#pending.delete(name));
    this.#pending.set(name, pending);
    return pending;
  }

  async #fetch(name: string, location: Location): Promise<Uint8Array[] | undefined> {
    const bytes = await this.#reader.range(location);
    if (!bytes) return undefined;
    const objects = await decodeBlock(bytes).catch(() => {
      throw damagedTarget(`a block of ${location.key} cannot be read`);
    });
    const weight = objects.reduce((sum, object) => sum + object.length, 0);
    this.#blocks.set(name, objects, weight);
    return objects;
  }
}
