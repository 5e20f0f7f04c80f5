import fs from 'node:fs';
import { resolve } from 'node:path';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { relativeToRoot } from '../../plumbing/notes/working-files.ts';
import { projectPath } from '../../runtime/notes/governed-files.ts';

/** A path starts at the current folder. One that exists only from the project's root, as results print it, does too. */
export function typedPath(typed: string, cwd: string, root: string): string {
  if (typed === '') throw invalidArgument('A file name is empty.', 'Name a file or a folder.');
  const slashed = typed.replaceAll('\\', '/');
  const absolute = [resolve(cwd, slashed), resolve(root, slashed)].find(fs.existsSync) ?? resolve(cwd, slashed);
  return projectPath(relativeToRoot(root, absolute), typed);
}
