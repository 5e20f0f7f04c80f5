import { textIn } from '../../../runtime/projection/rows.ts';
import type { Sql } from '../../../runtime/projection/sql.ts';
import { type PackIndex, packIndexIn } from '../storage/pack.ts';
import { blockCache, PackedObjects } from '../storage/packed-objects.ts';
import type { R2Bucket } from './bindings.ts';

/** What one isolate keeps of the packs. It keeps values only, since a request may not wait on another's I/O. */
export class BucketPacks {
  readonly #sql: Sql;
  readonly #bucket: R2Bucket;
  readonly #blocks = blockCache();
  #packs: PackIndex[] = [];
  #listedAt: number | undefined;

  constructor(sql: Sql, bucket: R2Bucket) {
    this.#sql = sql;
    this.#bucket = bucket;
  }

  /** For one request. The packs are listed again at each new generation, and when an object is not where it was. */
  source(generation: number): PackedObjects {
    let listing: Promise<void> | undefined;
    return new PackedObjects(
      {
        packs: async (isStale) => {
          if (isStale || this.#listedAt !== generation) {
            listing ??= this.#list().finally(() => {
              listing = undefined;
            });
            await listing;
            this.#listedAt = generation;
          }
          return this.#packs;
        },
        range: async ({ key, start, end }) => {
          const object = await this.#bucket.get(key, { range: { offset: start, length: end - start } });
          return object ? new Uint8Array(await object.arrayBuffer()) : undefined;
        },
      },
      this.#blocks,
    );
  }

  /** Reads the entries only of packs that are new. */
  async #list(): Promise<void> {
    const known = new Map(this.#packs.map((pack) => [pack.key, pack]));
    const sql = `SELECT key, ends, iif(key IN (SELECT value FROM json_each(?)), '', entries) AS entries
      FROM lore_packs WHERE live ORDER BY rowid DESC`;
    const [rows = []] = await this.#sql.read([{ sql, params: [JSON.stringify([...known.keys()])] }]);
    this.#packs = rows.map((row) => known.get(textIn(row, 'key')) ?? packIndexIn(row));
  }
}
