import type { Stats } from 'node:fs';
import type { CacheFiles } from '../../objects/store/cache-files.ts';

const NAME = 'source-stats-1';
/** The coarsest file clock (FAT) ticks every two seconds. A file younger than that could change and look the same. */
const SETTLED_MS = 2100;

/** Whether any change to the file after `now` must show in its times. A time of change in the future says nothing. */
export function isSettled({ mtimeMs, ctimeMs }: Stats, now: number): boolean {
  return now - (mtimeMs > now + SETTLED_MS ? ctimeMs : Math.max(mtimeMs, ctimeMs)) >= SETTLED_MS;
}

const signatureOf = (stats: Stats): string => `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;

/** The hashes of files that have not been touched since they were read. */
export class StatCache {
  readonly #cache: CacheFiles;
  readonly #began = Date.now();
  readonly #known = new Map<string, [signature: string, hash: string]>();
  readonly #seen: string[] = [];
  #changed = false;

  constructor(cache: CacheFiles) {
    this.#cache = cache;
    const saved = cache.read(NAME);
    const fields = typeof saved === 'string' ? saved.split('\0') : [];
    for (let at = 0; at + 2 < fields.length; at += 3) {
      this.#known.set(fields[at] ?? '', [fields[at + 1] ?? '', fields[at + 2] ?? '']);
    }
  }

  hashOf(path: string, stats: Stats): string | undefined {
    const known = this.#known.get(path);
    return known?.[0] === signatureOf(stats) ? known[1] : undefined;
  }

  /** `stats` must have been taken before the file was read. */
  record(path: string, stats: Stats, hash: string): void {
    if (!isSettled(stats, this.#began)) return;
    const [signature, known] = [signatureOf(stats), this.#known.get(path)];
    this.#changed ||= known?.[0] !== signature || known[1] !== hash;
    this.#seen.push(path, signature, hash);
  }

  /** Keeps only what was recorded, so call it after a survey of all files. */
  save(): void {
    if (this.#changed || this.#seen.length !== 3 * this.#known.size) this.#cache.write(NAME, this.#seen.join('\0'));
  }
}
