import fs from 'node:fs';
import * as z from 'zod/mini';
import { sha256 } from '../../objects/store/hash.ts';
import { checkpoint, type Task } from '../task.ts';
import type { FolderEntry } from './changed-paths.ts';
import { isSettled } from './stat-cache.ts';

/** Files too young for their times to be trusted are hashed at every check, up to this much in all. */
const MOST_YOUNG_BYTES = 1024 * 1024;
const NUMBERS_PER_FILE = 4;
const FILES_BETWEEN_CHECKPOINTS = 4096;
const ABSENT = { size: -1, mtimeMs: 0, ctimeMs: 0, ino: 0 };

/** Lists are joined by NUL and numbers are packed, which is many times quicker to read than JSON. */
export const sightedSchema = z.object({
  folders: z.string(),
  listings: z.string(),
  files: z.string(),
  signatures: z.string(),
  young: z.array(z.tuple([z.string(), z.string()])),
});
export type Sighted = z.infer<typeof sightedSchema>;

const itemsOf = (joined: string): string[] => (joined === '' ? [] : joined.split('\0'));

function listingOf(entries: FolderEntry[]): string {
  let listing = '';
  for (const entry of entries) listing += entry.name + (entry.isFile() ? '/' : entry.isDirectory() ? '//' : '///');
  return listing;
}

/** Notes all that a survey sees of the file system. For as long as that looks the same, it would find the same. */
export class Sightings {
  readonly #began = Date.now();
  readonly #folders: string[] = [];
  readonly #listings: string[] = [];
  readonly #files: string[] = [];
  readonly #signatures: number[] = [];
  readonly #young: Sighted['young'] = [];
  #youngBytes = 0;
  #isComplete = true;

  folder(absolute: string, entries: FolderEntry[]): void {
    if (entries.some((entry) => entry.isSymbolicLink())) this.spoil();
    this.#folders.push(absolute);
    this.#listings.push(listingOf(entries));
  }

  /** `stats` were taken before the file was read. */
  file(absolute: string, stats: fs.Stats | undefined, hash?: string): void {
    if (!stats || isSettled(stats, this.#began)) {
      const { size, mtimeMs, ctimeMs, ino } = stats ?? ABSENT;
      this.#files.push(absolute);
      this.#signatures.push(size, mtimeMs, ctimeMs, ino);
      return;
    }
    this.#youngBytes += stats.size;
    if (hash && this.#youngBytes <= MOST_YOUNG_BYTES) this.#young.push([absolute, hash]);
    else this.spoil();
  }

  /** For a file that is about to be read, if it is there. */
  settings(absolute: string): void {
    const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) this.spoil();
    this.file(absolute, stats);
  }

  /** The survey depends on something that cannot be noted, such as where a link leads. */
  spoil(): void {
    this.#isComplete = false;
  }

  sighted(): Sighted | undefined {
    if (!this.#isComplete) return undefined;
    return {
      folders: this.#folders.join('\0'),
      listings: this.#listings.join('\0'),
      files: this.#files.join('\0'),
      signatures: Buffer.from(Float64Array.from(this.#signatures).buffer).toString('base64'),
      young: this.#young,
    };
  }
}

async function filesLookTheSame({ files, signatures }: Sighted, task: Task): Promise<boolean> {
  const numbers = new Float64Array(new Uint8Array(Buffer.from(signatures, 'base64')).buffer);
  const options = { throwIfNoEntry: false };
  const paths = itemsOf(files);
  for (let index = 0, at = 0; index < paths.length; index++, at += NUMBERS_PER_FILE) {
    const { size, mtimeMs, ctimeMs, ino } = fs.lstatSync(paths[index] ?? '', options) ?? ABSENT;
    if (size !== numbers[at] || mtimeMs !== numbers[at + 1] || ctimeMs !== numbers[at + 2] || ino !== numbers[at + 3]) {
      return false;
    }
    if ((index + 1) % FILES_BETWEEN_CHECKPOINTS === 0) await checkpoint(task);
  }
  return true;
}

function hasHash(absolute: string, hash: string): boolean {
  const stats = fs.lstatSync(absolute);
  return stats.isFile() && stats.size <= MOST_YOUNG_BYTES && sha256(fs.readFileSync(absolute)) === hash;
}

/** Folders are listed again, since not every file system changes their times. */
export async function looksTheSame(sighted: Sighted, task: Task): Promise<boolean> {
  const listings = sighted.listings.split('\0');
  const isListedAlike = (absolute: string, at: number) =>
    listingOf(fs.readdirSync(absolute, { withFileTypes: true })) === listings[at];
  try {
    return (
      itemsOf(sighted.folders).every(isListedAlike) &&
      sighted.young.every(([absolute, hash]) => hasHash(absolute, hash)) &&
      (await filesLookTheSame(sighted, task))
    );
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return false;
    throw error;
  }
}
