import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { sha256 } from '../../../objects/store/hash.ts';
import { MAX_RUN_BYTES } from '../framing.ts';
import { damagedRemote, segmentPath } from './format.ts';

/** Small enough that a pull fetches little that it does not need, and an interruption loses little. */
export const SEGMENT_BYTES = 512 * 1024;
export const MAX_SEGMENT_FILE_BYTES = MAX_RUN_BYTES + SEGMENT_BYTES;

export const encodeSegment = (run: Buffer): Buffer => zstdCompressSync(run);

/** The run of objects in the segment named `hash`, which is the hash of that run. */
export function decodeSegment(hash: string, file: Buffer): Buffer {
  let run: Buffer | undefined;
  try {
    run = zstdDecompressSync(file, { maxOutputLength: MAX_RUN_BYTES });
  } catch {
    throw damagedRemote(segmentPath(hash), 'cannot be decompressed');
  }
  if (sha256(run) !== hash) throw damagedRemote(segmentPath(hash), 'does not match its name');
  return run;
}
