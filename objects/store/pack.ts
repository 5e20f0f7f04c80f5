import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { damagedObject } from '../reader.ts';
import type { RecentCache } from '../recent-cache.ts';
import { ifPresent, readAt } from './disk.ts';
import { sha256 } from './hash.ts';
import { objectAt, objectsIn, PACK_HEADER, readBlock } from './pack-format.ts';
import { PackIndex } from './pack-index.ts';

const HASHING_BYTES = 1024 * 1024;

/** One pack, held open, so that it stays readable if `gc` removes its name. */
export class Pack {
  readonly name: string;
  readonly size: number;
  /** Absent after a crash between the two renames, or by damage. Such a pack serves nothing until it is salvaged. */
  readonly index: PackIndex | undefined;
  readonly #fd: number;
  readonly #indexFd: number | undefined;

  constructor(folder: string, name: string) {
    this.name = name;
    this.#fd = fs.openSync(join(folder, `${name}.pack`), 'r');
    this.size = fs.fstatSync(this.#fd).size;
    this.#indexFd = ifPresent(() => fs.openSync(join(folder, `${name}.idx`), 'r'));
    this.index = this.#indexFd === undefined ? undefined : new PackIndex(this.#indexFd);
  }

  get(id: Buffer, blocks: RecentCache<string, Buffer>): Uint8Array | undefined {
    const location = this.index?.find(id);
    if (!location) return undefined;
    const key = `${location.block} ${this.name}`;
    let raw = blocks.get(key);
    if (!raw) {
      raw = readBlock(this.#fd, location.block)?.raw;
      if (raw) blocks.set(key, raw, raw.length);
    }
    const bytes = raw && objectAt(raw, location.offset);
    if (!bytes) throw damagedObject(id.toString('hex'), `it cannot be read from ${this.name}.pack`);
    return bytes;
  }

  /** What is wrong with the pack or its index, by their checksums. */
  fault(): string | undefined {
    const hash = createHash('sha256');
    for (let at = 0; at < this.size; at += HASHING_BYTES) hash.update(readAt(this.#fd, at, HASHING_BYTES));
    if (hash.digest('hex') !== this.name) return `${this.name}.pack does not match its checksum`;
    if (this.index && !this.index.isSound()) return `${this.name}.idx does not match its checksum`;
    return undefined;
  }

  /** All that can be read, in stored order, under the ID that its bytes have. The index helps past a damaged block. */
  *salvage(): Generator<[id: string, bytes: Uint8Array]> {
    let starts: number[] | undefined;
    let position: number | undefined = PACK_HEADER.length;
    while (position !== undefined && position < this.size) {
      const block = readBlock(this.#fd, position);
      for (const bytes of block ? objectsIn(block.raw) : []) yield [sha256(bytes), bytes];
      if (!block) starts ??= [...new Set(this.index?.entries().map(([, at]) => at.block))].sort((a, b) => a - b);
      const failed: number = position;
      position = block ? block.end : starts?.find((start) => start > failed);
    }
  }

  close(): void {
    fs.closeSync(this.#fd);
    if (this.#indexFd !== undefined) fs.closeSync(this.#indexFd);
  }
}
