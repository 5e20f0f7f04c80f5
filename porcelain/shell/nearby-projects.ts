// `lore dev ./folder` leaves people standing above their project.
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { isToolFolder } from '../../plumbing/compiler/discovery/exclusions.ts';
import { findProjectRoot, Repository } from '../../plumbing/repository.ts';

const SEARCH_DEPTH = 3;
const MOST_FOLDERS_SEARCHED = 2000;
const DEV_STARTED_IN = 'dev-started-in';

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

export const rememberDevStart = ({ store }: Repository, cwd: string): void => store.cache.write(DEV_STARTED_IN, cwd);

/**
 * For a folder that is in no project: the one below it on which `lore dev` was started from there. Any other is only
 * named in a refusal, since a command must not change a project that nobody chose.
 */
export function chosenProjectBelow(cwd: string): string | undefined {
  const below = nearestProjectsBelow(cwd);
  if (below.length === 0) return undefined;
  const chosen = below.filter((root) => new Repository(root).store.cache.read(DEV_STARTED_IN) === cwd);
  if (chosen.length === 1) return chosen[0];
  const step = `Go to one below it, or name it with --cwd: ${below.map((root) => relative(cwd, root)).join(', ')}.`;
  throw new LoreError('LORE_E_NO_PROJECT', `There is no Lorepack project at or above ${cwd}.`, step);
}
