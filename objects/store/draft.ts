import { type EncodedObject, type ObjectWriter, objectWriter } from '../writer.ts';
import { sha256 } from './hash.ts';
import { PackWriter } from './pack-writer.ts';
import type { Packs } from './packs.ts';

/** New objects on their way into a store. What the store already has is passed over. */
export class Draft {
  readonly writer: ObjectWriter = objectWriter(sha256, (object) => this.add(object));
  readonly #packs: Packs;
  readonly #scratch: string;
  #pack: PackWriter | undefined;

  constructor(packs: Packs, scratch: string) {
    this.#packs = packs;
    this.#scratch = scratch;
  }

  /** The caller vouches that the bytes are a valid object with this ID. */
  add({ id, bytes, kind }: EncodedObject): void {
    if (this.has(id)) return;
    this.#pack ??= new PackWriter(this.#scratch);
    this.#pack.add(id, bytes, kind);
  }

  /** Whether the draft or the store has the object. */
  has(id: string): boolean {
    return this.#pack?.has(id) || this.#packs.has(id);
  }

  get(id: string): Uint8Array | undefined {
    return this.#pack?.get(id) ?? this.#packs.get(id);
  }

  /** Makes the objects so far durable, as one pack, and tells whether there were any. Needs the lock. */
  publish(): boolean {
    if (!this.#pack) return false;
    try {
      this.#pack.publish(this.#packs.folder);
    } finally {
      this.discard();
    }
    this.#packs.rescan();
    return true;
  }

  discard(): void {
    const pack = this.#pack;
    this.#pack = undefined;
    pack?.discard();
  }
}
