import * as z from 'zod/mini';
import { decodeValue, encodeValue } from '../../../objects/codec.ts';
import type { Kind } from '../../../objects/link.ts';
import { jsonIn, textIn } from '../../../runtime/projection/rows.ts';
import type { SqlRow } from '../../../runtime/projection/sql.ts';

/** What D1 holds of a pack: where each block ends, and one fixed-width entry for each object, sorted. */
export interface PackIndex {
  key: string;
  ends: number[];
  entries: string;
}

export interface Pack extends PackIndex {
  bytes: Uint8Array;
}

export interface Location {
  key: string;
  start: number;
  end: number;
  position: number;
}

/** An entry is the start of an ID, a block's number and a position in that block, all in hex. */
const ID_DIGITS = 24;
const NUMBER_DIGITS = 3;
const ENTRY_LENGTH = ID_DIGITS + 2 * NUMBER_DIGITS;

/** No object is under 16 bytes, so positions fit their digits. */
const BLOCK_BYTES = 64 * 1024;
const PACK_BYTES = 8 * 1024 * 1024;
const PACK_OBJECTS = 20_000;

/** What is read together shares blocks: listing files reads no structure, and an outline reads no text. */
const LANES: Record<Kind, number> = { build: 0, tree: 0, artifact: 0, table: 0, node: 1, chunk: 2, rows: 3, blob: 4 };

export const packIndexIn = (row: SqlRow): PackIndex => ({
  key: textIn(row, 'key'),
  ends: jsonIn<number[]>(row, 'ends'),
  entries: textIn(row, 'entries'),
});

export const sizeOfPack = ({ ends }: PackIndex): number => ends.at(-1) ?? 0;
export const objectsInPack = ({ entries }: PackIndex): number => entries.length / ENTRY_LENGTH;

export function locate(packs: readonly PackIndex[], id: string): Location | undefined {
  const wanted = id.slice(0, ID_DIGITS);
  for (const pack of packs) {
    const { key, ends, entries } = pack;
    for (let [low, high] = [0, objectsInPack(pack)]; low < high; ) {
      const middle = (low + high) >>> 1;
      const entry = entries.slice(middle * ENTRY_LENGTH, (middle + 1) * ENTRY_LENGTH);
      if (entry.startsWith(wanted)) {
        const block = Number.parseInt(entry.slice(ID_DIGITS, -NUMBER_DIGITS), 16);
        const position = Number.parseInt(entry.slice(-NUMBER_DIGITS), 16);
        return { key, start: ends[block - 1] ?? 0, end: ends[block] ?? 0, position };
      }
      if (entry < wanted) low = middle + 1;
      else high = middle;
    }
  }
  return undefined;
}

const joined = async (parts: Uint8Array[]) => new Uint8Array(await new Blob(parts).arrayBuffer());

async function through(stream: CompressionStream | DecompressionStream, bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());
}

const blockSchema = z.array(z.instanceof(Uint8Array));

/** Rejects unless `bytes` are a sound block. */
export const decodeBlock = async (bytes: Uint8Array): Promise<Uint8Array[]> =>
  blockSchema.parse(decodeValue(await through(new DecompressionStream('deflate'), bytes)));

interface OpenBlock {
  objects: { id: string; bytes: Uint8Array }[];
  size: number;
}

/** Gathers objects into packs, in the order given, each under a key that is never used again. */
export class PackBuilder {
  readonly #keyPrefix: string;
  readonly #packs: Pack[] = [];
  readonly #open = new Map<number, OpenBlock>();
  #blocks: Promise<Uint8Array>[] = [];
  #entries: string[] = [];
  #size = 0;
  #count = 0;

  constructor(keyPrefix: string) {
    this.#keyPrefix = keyPrefix;
  }

  async add(kind: Kind, id: string, bytes: Uint8Array): Promise<void> {
    const block = this.#open.get(LANES[kind]) ?? { objects: [], size: 0 };
    this.#open.set(LANES[kind], block);
    block.objects.push({ id, bytes });
    block.size += bytes.length;
    this.#size += bytes.length;
    this.#count++;
    if (block.size >= BLOCK_BYTES) this.#closeBlock(LANES[kind], block);
    if (this.#size >= PACK_BYTES || this.#count >= PACK_OBJECTS) await this.#closePack();
  }

  async finish(): Promise<Pack[]> {
    if (this.#count > 0) await this.#closePack();
    return this.#packs;
  }

  #closeBlock(lane: number, { objects }: OpenBlock): void {
    const hex = (number: number) => number.toString(16).padStart(NUMBER_DIGITS, '0');
    for (const [position, { id }] of objects.entries()) {
      this.#entries.push(id.slice(0, ID_DIGITS) + hex(this.#blocks.length) + hex(position));
    }
    this.#blocks.push(through(new CompressionStream('deflate'), encodeValue(objects.map(({ bytes }) => bytes))));
    this.#open.delete(lane);
  }

  async #closePack(): Promise<void> {
    for (const [lane, block] of this.#open) this.#closeBlock(lane, block);
    const blocks = await Promise.all(this.#blocks);
    const ends: number[] = [];
    for (const block of blocks) ends.push((ends.at(-1) ?? 0) + block.length);
    const key = this.#keyPrefix + crypto.randomUUID();
    this.#packs.push({ key, ends, entries: this.#entries.sort().join(''), bytes: await joined(blocks) });
    [this.#blocks, this.#entries, this.#size, this.#count] = [[], [], 0, 0];
  }
}
