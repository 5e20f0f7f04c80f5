import { hash } from 'node:crypto';
import fs from 'node:fs';
import { readAt } from './disk.ts';
import { type Location, PACK_VERSION } from './pack-format.ts';

const HEADER = Buffer.from([...Buffer.from('LIDX'), 0, 0, 0, PACK_VERSION]);
const ID_BYTES = 32;
const ENTRY_BYTES = ID_BYTES + 6 + 4;
const CHECKSUM_BYTES = 32;
const ENTRIES_PER_PAGE = 256;

export function encodeIndex(ids: string[], locate: (id: string) => Location): Buffer {
  const index = Buffer.alloc(HEADER.length + ids.length * ENTRY_BYTES + CHECKSUM_BYTES);
  let at = HEADER.copy(index);
  for (const id of ids.toSorted()) {
    const { block, offset } = locate(id);
    at += index.write(id, at, 'hex');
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
  readonly #pages: Buffer[] = [];

  constructor(fd: number) {
    this.#fd = fd;
    this.#size = fs.fstatSync(fd).size;
    this.count = Math.max(0, Math.floor((this.#size - HEADER.length - CHECKSUM_BYTES) / ENTRY_BYTES));
  }

  find(id: Buffer): Location | undefined {
    const position = this.#firstAtOrAfter(id);
    if (position === this.count) return undefined;
    const [page, at] = this.#entry(position);
    return id.compare(page, at, at + ID_BYTES) === 0 ? locationIn(page, at) : undefined;
  }

  *entries(prefix = ''): Generator<[id: string, location: Location]> {
    const first = this.#firstAtOrAfter(Buffer.from(prefix.padEnd(2 * ID_BYTES, '0'), 'hex'));
    for (let position = first; position < this.count; position++) {
      const [page, at] = this.#entry(position);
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

  #firstAtOrAfter(id: Buffer): number {
    const leading = id.readUInt32BE(0);
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const [page, at] = this.#entry(middle);
      if ((leading - page.readUInt32BE(at) || id.compare(page, at, at + ID_BYTES)) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #entry(position: number): [page: Buffer, at: number] {
    const number = Math.floor(position / ENTRIES_PER_PAGE);
    this.#pages[number] ??= this.#readPage(number);
    return [this.#pages[number], (position % ENTRIES_PER_PAGE) * ENTRY_BYTES];
  }

  #readPage(number: number): Buffer {
    const length = Math.min(ENTRIES_PER_PAGE, this.count - number * ENTRIES_PER_PAGE) * ENTRY_BYTES;
    const page = readAt(this.#fd, HEADER.length + number * ENTRIES_PER_PAGE * ENTRY_BYTES, length);
    return page.length === length ? page : Buffer.concat([page], length);
  }
}

const locationIn = (page: Buffer, at: number): Location => ({
  block: page.readUIntBE(at + ID_BYTES, 6),
  offset: page.readUInt32BE(at + ID_BYTES + 6),
});
