import { isDamage, LoreError } from './errors.ts';
import type { Hasher, Kind, Link } from './link.ts';
import { decodeObject, invalidObject, isKind, type LoreObject, type ObjectOf } from './object.ts';
import { RecentCache } from './recent-cache.ts';

/** The port for reading objects. A source need not check what it returns. */
export interface ObjectSource {
  get(id: string): Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

export interface Objects {
  /** Rejects when the object is absent, damaged or of another kind. Callers must not change the result. */
  read<K extends Kind>(link: Link<K>): Promise<ObjectOf<K>>;
}

const CACHED_BYTES = 4 * 1024 * 1024;
const REPAIR = 'Run `lore build` to make it again from its source, then `lore fsck` to see what is left.';

export const damagedObject = (id: string, reason: string): LoreError =>
  new LoreError('LORE_E_OBJECT_DAMAGED', `Object ${id} is damaged: ${reason}.`, REPAIR);

export const missingObject = (id: string, kind = 'object'): LoreError =>
  new LoreError('LORE_E_OBJECT_MISSING', `The ${kind} ${id} is missing from the store.`, REPAIR);

/** Turns a source's bytes into values, after checking their hash and schema. */
export class ObjectReader implements Objects {
  readonly #source: ObjectSource;
  readonly #hash: Hasher;
  readonly #onDamage: (() => void) | undefined;
  #cache = new RecentCache<string, LoreObject>(CACHED_BYTES);

  constructor(source: ObjectSource, hash: Hasher, onDamage?: () => void) {
    this.#source = source;
    this.#hash = hash;
    this.#onDamage = onDamage;
  }

  async bytes(id: string, kind?: Kind): Promise<Uint8Array> {
    try {
      const bytes = await this.#source.get(id);
      if (!bytes) throw missingObject(id, kind);
      if (this.#hash(bytes) !== id) throw damagedObject(id, 'its bytes do not match its ID');
      return bytes;
    } catch (error) {
      if (isDamage(error)) this.#onDamage?.();
      throw error;
    }
  }

  /** Drops what was read before, so that the next reads show what the source holds now. */
  forget(): void {
    this.#cache = new RecentCache(CACHED_BYTES);
  }

  async readAny(id: string, kind?: Kind): Promise<LoreObject> {
    const cached = this.#cache.get(id);
    if (cached) return cached;
    const bytes = await this.bytes(id, kind);
    const object = decodeObject(id, bytes);
    this.#cache.set(id, object, bytes.length);
    return object;
  }

  async read<K extends Kind>(link: Link<K>): Promise<ObjectOf<K>> {
    const object = this.#cache.get(link.id) ?? (await this.readAny(link.id, link.kind));
    if (!isKind(object, link.kind)) throw invalidObject(link.id, `it is a ${object.type}, not a ${link.kind}`);
    return object;
  }
}
