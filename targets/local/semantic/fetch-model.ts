import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import type { EmbeddingProfile } from '../../../objects/kinds/embedding-profile.ts';
import { writeAll } from '../../../objects/store/disk.ts';
import { acquireLock } from '../../../objects/store/lock.ts';
import { isIntact, lackingFiles, type ModelFile, modelFolder, sizeOf } from './model-files.ts';
import type { ModelSource } from './model-source.ts';

export interface Fetching {
  signal?: AbortSignal | undefined;
  /** In bytes. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

const LOCK_WAIT_MS = 600_000;

/** Adds to `partial`, and stops soon after the source has sent more than is expected. */
async function download(source: ModelSource, file: ModelFile, partial: string, onBytes: (held: number) => void) {
  const held = sizeOf(partial) ?? 0;
  if (held >= file.bytes) return;
  const { start, body } = await source.open(file.path, held);
  const fd = fs.openSync(partial, start > 0 ? 'r+' : 'w');
  try {
    let end = start;
    for await (const piece of body) {
      writeAll(fd, piece, end);
      end += piece.length;
      if (end > file.bytes) return;
      onBytes(end);
    }
  } finally {
    fs.closeSync(fd);
  }
}

async function fetchFile(
  source: ModelSource,
  file: ModelFile,
  path: string,
  onBytes: (held: number) => void,
): Promise<void> {
  const partial = `${path}.partial`;
  const isResumed = fs.existsSync(partial);
  fs.mkdirSync(dirname(path), { recursive: true });
  await download(source, file, partial, onBytes);
  if (await isIntact(partial, file)) return fs.renameSync(partial, path);
  fs.rmSync(partial, { force: true });
  // The fault may lie in what an earlier run left.
  if (isResumed) return fetchFile(source, file, path, onBytes);
  throw new LoreError(
    'LORE_E_UNTRUSTED',
    `${file.path} from ${source.location} does not have the expected size and checksum, and was not kept.`,
    'Try again. If it fails again, that source holds another model or revision.',
  );
}

/** Brings the model's folder up to `profile`. A file gets its name only when it has been verified. */
export async function fetchModel(
  profile: EmbeddingProfile,
  source: ModelSource,
  { signal, onProgress }: Fetching = {},
): Promise<void> {
  const folder = modelFolder(profile);
  fs.mkdirSync(folder, { recursive: true });
  const release = await acquireLock(join(folder, '.lock'), { waitMs: LOCK_WAIT_MS, signal });
  try {
    const files = await lackingFiles(profile);
    const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
    let done = 0;
    for (const file of files) {
      await fetchFile(source, file, join(folder, file.path), (held) => {
        signal?.throwIfAborted();
        onProgress?.(done + held, total);
      });
      done += file.bytes;
    }
  } finally {
    release();
  }
}
