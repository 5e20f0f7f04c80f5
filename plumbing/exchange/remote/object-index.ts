import { sha256 } from '../../../objects/store/hash.ts';
import { damagedRemote, indexPath } from './format.ts';

const MAGIC = Buffer.from('LRIX');
const HEADER_BYTES = MAGIC.length + 4;
const ID_BYTES = 32;
const ENTRY_BYTES = ID_BYTES + 4;
export const MAX_INDEX_BYTES = 512 * 1024 * 1024;

/** `segmentOf` gives, by ID, a position in `segments`. */
export function encodeObjectIndex(segments: string[], segmentOf: Map<string, number>): Buffer {
  const index = Buffer.alloc(HEADER_BYTES + segments.length * ID_BYTES + segmentOf.size * ENTRY_BYTES);
  let at = index.writeUInt32BE(segments.length, MAGIC.copy(index));
  for (const segment of segments) at += index.write(segment, at, 'hex');
  for (const id of [...segmentOf.keys()].sort()) {
    at = index.writeUInt32BE(segmentOf.get(id) ?? 0, at + index.write(id, at, 'hex'));
  }
  return index;
}

/** Which segment holds each of the objects that one push added. */
export class ObjectIndex {
  readonly #bytes: Buffer;
  readonly #segments: number;
  readonly #start: number;

  /** Throws unless `bytes` are the index named `hash`. */
  constructor(hash: string, bytes: Buffer) {
    if (sha256(bytes) !== hash) throw damagedRemote(indexPath(hash), 'does not match its name');
    const headed = bytes.length >= HEADER_BYTES && MAGIC.equals(bytes.subarray(0, MAGIC.length));
    this.#bytes = bytes;
    this.#segments = headed ? bytes.readUInt32BE(MAGIC.length) : 0;
    this.#start = HEADER_BYTES + this.#segments * ID_BYTES;
    if (!headed || this.#start > bytes.length || (bytes.length - this.#start) % ENTRY_BYTES !== 0) {
      throw damagedRemote(indexPath(hash), 'is malformed');
    }
  }

  /** The position of the segment that holds the object. */
  find(id: Buffer): number | undefined {
    const leading = id.readUInt32BE(0);
    let [low, high] = [0, (this.#bytes.length - this.#start) / ENTRY_BYTES];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const at = this.#start + middle * ENTRY_BYTES;
      const order = leading - this.#bytes.readUInt32BE(at) || id.compare(this.#bytes, at, at + ID_BYTES);
      if (order === 0) return this.#bytes.readUInt32BE(at + ID_BYTES);
      if (order > 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  segment(position: number): string | undefined {
    const at = HEADER_BYTES + position * ID_BYTES;
    return position >= 0 && position < this.#segments ? this.#bytes.toString('hex', at, at + ID_BYTES) : undefined;
  }
}
