import fs from 'node:fs';
import { basename, join } from 'node:path';
import { RecentCache } from '../../../objects/recent-cache.ts';
import { ifPresent } from '../../../objects/store/disk.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { splitRun } from '../framing.ts';
import type { ForeignSource } from '../intake.ts';
import { refuseExpansion, type SizeLimits } from '../limits.ts';
import { damagedRemote, indexPath, segmentPath } from './format.ts';
import { MAX_INDEX_BYTES, ObjectIndex } from './object-index.ts';
import { decodeSegment, MAX_SEGMENT_FILE_BYTES } from './segment.ts';
import type { RemoteFiles } from './transport.ts';

const CACHED_BYTES = 16 * 1024 * 1024;
const READ_AHEAD = 4;

export interface RemoteObjectsOptions {
  /** Newest first, since a pull mostly wants the newest objects. Each is read when it is first needed. */
  indexes: string[];
  limits: SizeLimits;
  /** Where files from a distant remote are kept, so that an interrupted pull resumes. */
  downloads: string;
}

/** The objects of a remote. Fetches only the indexes and segments that hold what it is asked for. */
export class RemoteObjects implements ForeignSource {
  /** What was read from the remote itself. */
  readonly fetched = { files: 0, bytes: 0 };
  readonly #remote: RemoteFiles;
  readonly #options: RemoteObjectsOptions;
  readonly #indexes = new Map<string, ObjectIndex>();
  readonly #segments = new RecentCache<string, Map<string, Uint8Array>>(CACHED_BYTES);
  readonly #opened = new Set<string>();
  readonly #ahead = new Map<string, Promise<Buffer>>();
  readonly #inflation = { stored: 0, inflated: 0 };

  constructor(remote: RemoteFiles, options: RemoteObjectsOptions) {
    this.#remote = remote;
    this.#options = options;
  }

  async get(id: string): Promise<Uint8Array | undefined> {
    const key = Buffer.from(id, 'hex');
    for (const name of this.#options.indexes) {
      const index = this.#indexes.get(name) ?? (await this.#openIndex(name));
      const position = index.find(key);
      if (position === undefined) continue;
      const hash = index.segment(position);
      if (!hash) throw damagedRemote(indexPath(name), 'is malformed');
      const cached = this.#segments.get(hash);
      if (!cached) this.#readAhead(index, position);
      return (cached ?? (await this.#openSegment(hash))).get(id);
    }
    return undefined;
  }

  /** Resolves when nothing is being fetched any more. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#ahead.values());
  }

  async #openIndex(hash: string): Promise<ObjectIndex> {
    const index = await this.#load(indexPath(hash), MAX_INDEX_BYTES, (file) => new ObjectIndex(hash, file));
    this.#indexes.set(hash, index);
    return index;
  }

  async #openSegment(hash: string): Promise<Map<string, Uint8Array>> {
    const path = segmentPath(hash);
    const [run, stored] = await this.#load(path, MAX_SEGMENT_FILE_BYTES, (file) => {
      return [decodeSegment(hash, file), file.length] as const;
    });
    // Every opening counts as inflation, so that no order of objects can make a pull open large segments without end.
    if (!this.#opened.has(hash)) this.#inflation.stored += stored;
    this.#inflation.inflated += run.length;
    this.#opened.add(hash);
    refuseExpansion('The remote inflates', this.#inflation.stored, this.#inflation.inflated, this.#options.limits);
    const objects = new Map<string, Uint8Array>();
    for (const bytes of splitRun(run, () => damagedRemote(path, 'is malformed'))) objects.set(sha256(bytes), bytes);
    this.#segments.set(hash, objects, run.length);
    return objects;
  }

  /** A pull that needed the two segments before this one is likely to need those after it. */
  #readAhead(index: ObjectIndex, position: number): void {
    const inSequence = [1, 2].every((back) => this.#opened.has(index.segment(position - back) ?? ''));
    if (!this.#remote.distant || !inSequence) return;
    for (let step = 1; step <= READ_AHEAD && this.#ahead.size < 2 * READ_AHEAD; step++) {
      const hash = index.segment(position + step);
      if (!hash || this.#opened.has(hash)) continue;
      const path = segmentPath(hash);
      if (this.#ahead.has(path) || fs.existsSync(this.#copyOf(path))) continue;
      const fetching = this.#fetch(path, MAX_SEGMENT_FILE_BYTES);
      fetching.catch(() => {});
      this.#ahead.set(path, fetching);
    }
  }

  /** `decode` must throw unless the file matches its name. */
  async #load<T>(path: string, maxBytes: number, decode: (file: Buffer) => T): Promise<T> {
    const fetching = this.#ahead.get(path);
    const kept = !fetching && this.#remote.distant && ifPresent(() => fs.readFileSync(this.#copyOf(path)));
    try {
      if (kept) return decode(kept);
    } catch {
      // The copy was cut short, so it is fetched again.
    }
    this.#ahead.delete(path);
    return decode(await (fetching ?? this.#fetch(path, maxBytes)));
  }

  async #fetch(path: string, maxBytes: number): Promise<Buffer> {
    const file = await this.#remote.read(path, maxBytes);
    if (!file) throw damagedRemote(path, 'is missing');
    this.fetched.files++;
    this.fetched.bytes += file.length;
    if (this.#remote.distant) {
      fs.mkdirSync(this.#options.downloads, { recursive: true });
      fs.writeFileSync(this.#copyOf(path), file);
    }
    return file;
  }

  #copyOf(path: string): string {
    return join(this.#options.downloads, basename(path));
  }
}
