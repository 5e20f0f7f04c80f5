import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { ifPresent } from '../../objects/store/disk.ts';
import type { WorkingFiles } from '../../runtime/notes/governed-files.ts';

/** Resolves the links among the folders above a file that may not exist yet. */
const withRealFolder = (path: string): string =>
  dirname(path) === path
    ? path
    : join(ifPresent(() => fs.realpathSync(dirname(path))) ?? withRealFolder(dirname(path)), basename(path));

/** The way from `root` to an absolute path, however either is reached through links. */
export function relativeToRoot(root: string, absolute: string): string {
  const plain = relative(root, absolute);
  return plain.startsWith('..') ? relative(fs.realpathSync(root), withRealFolder(absolute)) : plain;
}

/** Lets a local runtime see citations and symbols in code that is no source. The text itself is never served. */
export const workingFiles = (root: string): WorkingFiles => ({
  relative: (typed) => (isAbsolute(typed) && !typed.includes('\0') ? relativeToRoot(root, typed) : typed),
  text: async (path) => (await import('./working-code.ts')).unignoredText(root, path),
});
