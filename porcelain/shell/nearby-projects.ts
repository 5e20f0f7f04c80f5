// `lore dev ./folder` leaves people standing above their project.
import fs from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { LoreError } from '../../objects/errors.ts';
import { CacheFiles } from '../../objects/store/cache-files.ts';
import { sha256 } from '../../objects/store/hash.ts';
import { isToolFolder } from '../../plumbing/compiler/discovery/exclusions.ts';
import { findProjectRoot, noProject } from '../../plumbing/repository.ts';
import { userCacheFolder } from '../../targets/local/slot-folder.ts';

const SEARCH_DEPTH = 3;
const MOST_FOLDERS_SEARCHED = 2000;

export const isProject = (folder: string): boolean => findProjectRoot(folder) === folder;

function subfolders(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && !isToolFolder(entry.name))
      .map((entry) => join(folder, entry.name));
  } catch {
    return [];
  }
}

export function nearestProjectsBelow(folder: string): string[] {
  let level = [folder];
  for (let depth = 0; depth < SEARCH_DEPTH && level.length <= MOST_FOLDERS_SEARCHED; depth++) {
    level = level.flatMap(subfolders);
    const projects = level.filter(isProject);
    if (projects.length > 0) return projects.sort();
  }
  return [];
}

/** By the hash of a folder: the project below it on which `lore dev` was last started from there. */
const devStarts = () => new CacheFiles(join(userCacheFolder(), 'lorepack', 'dev-starts'));
const keyOf = (cwd: string): string => sha256(Buffer.from(cwd));

export function rememberDevStart(root: string, cwd: string): void {
  if (findProjectRoot(cwd) !== undefined || !root.startsWith(join(cwd, sep))) return;
  const starts = devStarts();
  try {
    fs.mkdirSync(starts.folder, { recursive: true });
  } catch {
    // Without a cache, commands ask for --cwd.
  }
  starts.write(keyOf(cwd), root);
}

/** No other project below will do, since a command must not change one that nobody chose. */
export function chosenProjectBelow(cwd: string): string | undefined {
  const root = devStarts().read(keyOf(cwd));
  return typeof root === 'string' && isProject(root) ? root : undefined;
}

export function noProjectAt(cwd: string): LoreError {
  const below = nearestProjectsBelow(cwd).map((root) => relative(cwd, root));
  const step = below.length > 0 ? `Go to one below it, or name it with --cwd: ${below.join(', ')}.` : undefined;
  return noProject(cwd, step);
}
