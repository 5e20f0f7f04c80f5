import { LoreError } from '../../../objects/errors.ts';
import { compareText } from '../../../objects/names.ts';

/** Equal for paths that a file system without case would take for one. */
export const foldPath = (path: string): string => path.toUpperCase().toLowerCase();

function collision(a: string, b: string): LoreError {
  const [first, second] = [a, b].sort(compareText);
  const message =
    a === b
      ? `Two sources have the path ${a}: their names differ only in Unicode form, or a source's id is already a name here.`
      : `${first} and ${second} differ only in case, so they cannot both exist on macOS or Windows.`;
  return new LoreError('LORE_E_CASE_COLLISION', message, 'Rename one of them, or list one in .loreignore.');
}

/** Drops repeats of one file from sources that overlap, and refuses names that some system could not tell apart. */
export function refuseCollisions<File extends { path: string; absolute: string }>(files: File[]): File[] {
  const byPath = new Map<string, File>();
  const folders = new Map<string, string>();
  for (const file of files) {
    const other = byPath.get(foldPath(file.path));
    if (other && other.absolute !== file.absolute) throw collision(other.path, file.path);
    byPath.set(foldPath(file.path), other ?? file);
    for (let end = file.path.lastIndexOf('/'); end > 0; end = file.path.lastIndexOf('/', end - 1)) {
      const folder = file.path.slice(0, end);
      const known = folders.get(foldPath(folder));
      if (known === folder) break;
      if (known !== undefined) throw collision(known, folder);
      folders.set(foldPath(folder), folder);
    }
  }
  for (const [folded, folder] of folders) {
    const file = byPath.get(folded);
    if (file) throw collision(file.path, folder);
  }
  return [...byPath.values()];
}
