import { workerData } from 'node:worker_threads';
import { hashFile, OWN_OUTPUT } from './hash-file.ts';
import { type HashMemory, SharedHashes } from './shared-hashes.ts';

export interface HashWork {
  /** Joined by NUL, since one long text crosses to a thread much faster than many short ones. */
  paths: string;
  sizes: Float64Array;
  memory: HashMemory;
}

const work: HashWork = workerData;
const [paths, hashes] = [work.paths.split('\0'), new SharedHashes(work.memory)];

for (let index = hashes.claim(); index >= 0; index = hashes.claim()) {
  try {
    const hash = hashFile({ absolute: paths[index] ?? '', size: work.sizes[index] ?? 0 });
    if (hash !== OWN_OUTPUT) hashes.set(index, hash);
  } catch {
    // The main thread comes to this file too, and reports the cause.
  }
}
