import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Kind } from '../link.ts';
import { renameDurably, replaceDurably, temporaryPath, writeAll } from './disk.ts';
import {
  BLOCK_BYTES,
  encodeBlock,
  joinObjects,
  LENGTH_BYTES,
  type Location,
  objectAt,
  PACK_HEADER,
  readBlock,
} from './pack-format.ts';
import { encodeIndex } from './pack-index.ts';

interface Block {
  number: number;
  objects: Uint8Array[];
  bytes: number;
  /** Set once the block is in the file. */
  position?: number;
}

/** Streams objects into a temporary pack, from which they can already be read. */
export class PackWriter {
  readonly #path: string;
  readonly #fd: number;
  readonly #hash = createHash('sha256');
  /** A block's number times `BLOCK_BYTES`, plus the offset in it: one number takes far less memory than a pair. */
  readonly #places = new Map<string, number>();
  readonly #blocks: Block[] = [];
  /** Content and structure fill separate blocks, so that walking a build decompresses no text. */
  readonly #open = new Map<'content' | 'structure', Block>();
  /** A new buffer for each block would keep the garbage collector busy. */
  readonly #scratch = Buffer.allocUnsafe(2 * BLOCK_BYTES);
  #lastRead: { block: Block; raw: Buffer } | undefined;
  #size = 0;
  #closed = false;

  constructor(scratch: string) {
    this.#path = temporaryPath(scratch);
    this.#fd = fs.openSync(this.#path, 'wx+');
  }

  get count(): number {
    return this.#places.size;
  }

  has(id: string): boolean {
    return this.#places.has(id);
  }

  /** Keeps `bytes` by reference until their block is full. */
  add(id: string, bytes: Uint8Array, kind: Kind | undefined): void {
    if (this.#places.has(id)) return;
    const stream = kind === 'chunk' || kind === 'rows' || kind === 'blob' ? 'content' : 'structure';
    let block = this.#open.get(stream);
    if (!block) {
      block = { number: this.#blocks.length, objects: [], bytes: 0 };
      this.#blocks.push(block);
      this.#open.set(stream, block);
    }
    this.#places.set(id, block.number * BLOCK_BYTES + block.bytes);
    block.objects.push(bytes);
    block.bytes += LENGTH_BYTES + bytes.length;
    if (block.bytes < BLOCK_BYTES) return;
    this.#flush(block);
    this.#open.delete(stream);
  }

  get(id: string): Uint8Array | undefined {
    const place = this.#places.get(id);
    const block = place === undefined ? undefined : this.#blocks[Math.floor(place / BLOCK_BYTES)];
    if (place === undefined || !block) return undefined;
    if (block.position === undefined) return objectAt(joinObjects(block.objects), place % BLOCK_BYTES);
    const raw = this.#lastRead?.block === block ? this.#lastRead.raw : readBlock(this.#fd, block.position)?.raw;
    if (!raw) return undefined;
    this.#lastRead = { block, raw };
    return objectAt(raw, place % BLOCK_BYTES);
  }

  /** Makes the pack durable in `folder`, then its index, which is what readers look for. Gives the pack's name. */
  publish(folder: string): string {
    for (const block of this.#open.values()) this.#flush(block);
    fs.fsyncSync(this.#fd);
    this.#close();
    const name = this.#hash.digest('hex');
    renameDurably(this.#path, join(folder, `${name}.pack`));
    const places = [...this.#places.values()];
    const index = encodeIndex([...this.#places.keys()], (position) => this.#locate(places[position] ?? 0));
    replaceDurably(join(folder, `${name}.idx`), index, dirname(this.#path));
    return name;
  }

  /** Does nothing after `publish`. */
  discard(): void {
    this.#close();
    fs.rmSync(this.#path, { force: true });
  }

  #locate(place: number): Location {
    return { block: this.#blocks[Math.floor(place / BLOCK_BYTES)]?.position ?? 0, offset: place % BLOCK_BYTES };
  }

  #flush(block: Block): void {
    if (this.#size === 0) this.#append(PACK_HEADER);
    const position = this.#size;
    this.#append(encodeBlock(joinObjects(block.objects, this.#scratch)));
    block.position = position;
    block.objects = [];
  }

  #append(bytes: Uint8Array): void {
    writeAll(this.#fd, bytes, this.#size);
    this.#hash.update(bytes);
    this.#size += bytes.length;
  }

  #close(): void {
    if (!this.#closed) fs.closeSync(this.#fd);
    this.#closed = true;
  }
}
