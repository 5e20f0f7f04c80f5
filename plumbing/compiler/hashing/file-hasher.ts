import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { type FileToHash, hashFile } from './hash-file.ts';
import type { HashWork } from './hash-worker.ts';
import { SharedHashes } from './shared-hashes.ts';

/** Below this, the work is done before a thread has started. */
const BYTES_PER_THREAD = 48 * 1024 * 1024;
/** Opening a file costs about as much as hashing this much of it. */
const BYTES_PER_OPENING = 8 * 1024;
const MAX_THREADS = 7;

function threadsFor(files: FileToHash[]): number {
  const work = files.reduce((sum, { size }) => sum + size + BYTES_PER_OPENING, 0);
  return Math.min(Math.floor(work / BYTES_PER_THREAD), availableParallelism() - 1, files.length - 1, MAX_THREADS);
}

/**
 * Hashes a list of files that is asked for from its start, while other threads work back from its end. It never waits
 * for them: what they have not finished, for whatever cause, is hashed here.
 */
export class FileHasher {
  readonly #indexes: Map<FileToHash, number>;
  readonly #hashes: SharedHashes;
  readonly #workers: Worker[] = [];

  static async start(files: FileToHash[], threads = threadsFor(files)): Promise<FileHasher> {
    if (threads <= 0) return new FileHasher([]);
    const { Worker } = await import('node:worker_threads');
    const hasher = new FileHasher(files);
    const script = new URL(`./hash-worker${extname(import.meta.url)}`, import.meta.url);
    const workerData: HashWork = {
      paths: files.map(({ absolute }) => absolute).join('\0'),
      sizes: Float64Array.from(files, ({ size }) => size),
      memory: hasher.#hashes.memory,
    };
    for (let thread = 0; thread < threads; thread++) {
      hasher.#workers.push(new Worker(script, { workerData, execArgv: [] }).on('error', () => {}));
    }
    return hasher;
  }

  private constructor(files: FileToHash[]) {
    this.#indexes = new Map(files.map((file, index) => [file, index]));
    this.#hashes = SharedHashes.forFiles(files.length);
  }

  hashOf(file: FileToHash): string {
    const index = this.#indexes.get(file);
    return (index === undefined ? undefined : this.#hashes.get(index)) ?? hashFile(file);
  }

  stop(): void {
    for (const worker of this.#workers) void worker.terminate();
  }
}
