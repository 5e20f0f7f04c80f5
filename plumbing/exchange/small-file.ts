import fs from 'node:fs';
import { LoreError } from '../../objects/errors.ts';
import { ifPresent, withFile } from '../../objects/store/disk.ts';
import { decodeUtf16 } from '../utf16.ts';

const READ_BYTES = 64 * 1024;

/** Refuses a path that names nothing, or a folder. */
export function requireFile(path: string): void {
  const stats = ifPresent(() => fs.statSync(path));
  if (stats && !stats.isDirectory()) return;
  const cause = stats ? `${path} is a folder, not a file.` : `There is no file ${path}.`;
  throw new LoreError('LORE_E_NOT_FOUND', cause, 'Check the path.');
}

const decodeSaved = (bytes: Buffer): string =>
  (decodeUtf16(bytes) ?? bytes.toString()).replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** The text of a file that someone named, with line feeds. It may be a pipe, as from `<(…)`. */
export function readSmallText(path: string, maxBytes: number): string {
  requireFile(path);
  return withFile(path, 'r', (fd) => {
    const pieces: Buffer[] = [];
    for (let size = 0; size <= maxBytes; ) {
      const piece = Buffer.allocUnsafe(READ_BYTES);
      const count = fs.readSync(fd, piece);
      if (count === 0) return decodeSaved(Buffer.concat(pieces));
      pieces.push(piece.subarray(0, count));
      size += count;
    }
    throw new LoreError('LORE_E_LIMIT_EXCEEDED', `${path} is larger than ${maxBytes} bytes.`, 'Check the path.');
  });
}
