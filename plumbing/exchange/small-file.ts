import fs from 'node:fs';
import { LoreError } from '../../objects/errors.ts';
import { ifPresent, withFile } from '../../objects/store/disk.ts';

const READ_BYTES = 64 * 1024;

/** Refuses a path that names nothing, or a folder. */
export function requireFile(path: string): void {
  const stats = ifPresent(() => fs.statSync(path));
  if (stats && !stats.isDirectory()) return;
  const cause = stats ? `${path} is a folder, not a file.` : `There is no file ${path}.`;
  throw new LoreError('LORE_E_NOT_FOUND', cause, 'Check the path.');
}

/** UTF-8, or UTF-16 after a byte-order mark, which is what `>` writes in Windows PowerShell. */
function decodeSaved(bytes: Buffer): string {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'feff') bytes.swap16();
  const text = bytes.toString(mark === 'fffe' || mark === 'feff' ? 'utf16le' : 'utf8');
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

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
