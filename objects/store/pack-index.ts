import { hash } from 'node:crypto';
import fs from 'node:fs';
import { compareText } from '../names.ts';
import { readAt } from './disk.ts';
import { type Location, PACK_VERSION } from './pack-format.ts';

const HEADER = Buffer.from([...Buffer.from('LIDX'), 0, 0, 0, PACK_VERSION]);
const ID_BYTES = 32;
const ENTRY_BYTES = ID_BYTES + 6 + 4;
const CHECKSUM_BYTES = 32;
const ENTRIES_PER_PAGE = 128;
const FIRST_STRIDE = 32;

/** `locate` takes a position in `ids`. */
export function encodeIndex(ids: string[], locate: (position: number) => Location): Buffer {
  const index = Buffer.alloc(HEADER.length + ids.length * ENTRY_BYTES + CHECKSUM_BYTES);
  // Comparing numbers that lie side by side is several times faster than comparing the IDs.
  const leading = Int32Array.from(ids, (id) => Number.parseInt(id.slice(0, 7), 16));
  const order = Array.from(ids.keys()).sort(
    (a, b) => (leading[a] ?? 0) - (leading[b] ?? 0) || compareText(ids[a] ?? '', ids[b] ?? ''),
  );
  let at = HEADER.copy(index);
  for (const position of order) {
    const { block, offset } = locate(position);
    at += index.write(ids[position] ?? '', at, 'hex');
    at = index.writeUInt32BE(offset, index.writeUIntBE(block, at, 6));
  }
  index.set(hash('sha256', index.subarray(0, at), 'buffer'), at);
  return index;
}

/** A pack's IDs in order, read a page at a time so that opening costs nothing. A damaged index only misleads. */
export class PackIndex {
  readonly count: number;
  readonly #fd: number;
  readonly #size: number;
  readonly #pages = new Map<number, Buffer>();

  constructor(fd: number) {
    this.#fd = fd;
    this.#size = fs.fstatSync(fd).size;
    this.count = Math.max(0, Math.floor((this.#size - HEADER.length - CHECKSUM_BYTES) / ENTRY_BYTES));
  }

  find(id: Buffer): Location | undefined {
    const position = this.#firstAtOrAfter(id);
    if (position === this.count) return undefined;
    const [page, at] = [this.#pageOf(position), offsetInPage(position)];
    return id.compare(page, at, at + ID_BYTES) === 0 ? locationIn(page, at) : undefined;
  }

  *entries(prefix = ''): Generator<[id: string, location: Location]> {
    const first = this.#firstAtOrAfter(Buffer.from(prefix.padEnd(2 * ID_BYTES, '0'), 'hex'));
    for (let position = first; position < this.count; position++) {
      const [page, at] = [this.#pageOf(position), offsetInPage(position)];
      const id = page.toString('hex', at, at + ID_BYTES);
      if (!id.startsWith(prefix)) return;
      yield [id, locationIn(page, at)];
    }
  }

  isSound(): boolean {
    const bytes = readAt(this.#fd, 0, fs.fstatSync(this.#fd).size);
    const checksum = hash('sha256', bytes.subarray(0, -CHECKSUM_BYTES), 'buffer');
    return HEADER.equals(bytes.subarray(0, HEADER.length)) && checksum.equals(bytes.subarray(-CHECKSUM_BYTES));
  }

  /** IDs are spread evenly, so the search widens from where this one should stand, and reads a page or two. */
  #firstAtOrAfter(id: Buffer): number {
    const leading = id.readUInt32BE(0);
    let [low, high] = [0, this.count];
    let probe = Math.floor((leading / 2 ** 32) * this.count);
    for (let stride = FIRST_STRIDE; low < high; stride *= 2) {
      if (probe < low || probe >= high) probe = (low + high) >>> 1;
      const page = this.#pageOf(probe);
      const at = offsetInPage(probe);
      const isAfter = (leading - page.readUInt32BE(at) || id.compare(page, at, at + ID_BYTES)) > 0;
      if (isAfter) low = probe + 1;
      else high = probe;
      probe += isAfter ? stride : -stride;
    }
    return low;
  }

  #pageOf(position: number): Buffer {
    const number = Math.floor(position / ENTRIES_PER_PAGE);
    return this.#pages.get(number) ?? this.#readPage(number);
  }

  #readPage(number: number): Buffer {
    const length = Math.min(ENTRIES_PER_PAGE, this.count - number * ENTRIES_PER_PAGE) * ENTRY_BYTES;
    const page = readAt(this.#fd, HEADER.length + number * ENTRIES_PER_PAGE * ENTRY_BYTES, length);
    const whole = page.length === length ? page : Buffer.concat([page], length);
    this.#pages.set(number, whole);
    return whole;
  }
}

const offsetInPage = (position: number): number => (position % ENTRIES_PER_PAGE) * ENTRY_BYTES;

const locationIn = (page: Buffer, at: number): Location => ({
  block: page.readUIntBE(at + ID_BYTES, 6),
  offset: page.readUInt32BE(at + ID_BYTES + 6),
});
