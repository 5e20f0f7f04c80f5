import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { withFile } from '../../../objects/store/disk.ts';
import { sha256 } from '../../../objects/store/hash.ts';
import { isOwnOutput } from '../discovery/exclusions.ts';

export interface FileToHash {
  absolute: string;
  size: number;
}

/** Stands in for the hash of a file that Lorepack wrote. */
export const OWN_OUTPUT = 'own';
const buffer = Buffer.allocUnsafeSlow(1024 * 1024);

export function hashFile({ absolute, size }: FileToHash): string {
  return withFile(absolute, 'r', (fd) => {
    let part = buffer.subarray(0, fs.readSync(fd, buffer));
    if (isOwnOutput(part)) return OWN_OUTPUT;
    if (part.length === size && size < buffer.length) return sha256(part);
    const hash = createHash('sha256');
    for (; part.length > 0; part = buffer.subarray(0, fs.readSync(fd, buffer))) hash.update(part);
    return hash.digest('hex');
  });
}
