import fs from 'node:fs';
import { join, relative } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { isToolFolder } from '../../plumbing/compiler/discovery/exclusions.ts';
import { isInside } from '../../plumbing/compiler/project.ts';
import { findProjectRoot } from '../../plumbing/repository.ts';
import { realPath } from './launch.ts';
import type { Machine } from './machine.ts';

/** A project, and the folder in which a client should have it. Both are real paths. */
export interface Site {
  root: string;
  workspace: string;
  machine: Machine;
}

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

function nearestProjectsBelow(folder: string): string[] {
  let level = [folder];
  for (let depth = 0; depth < SEARCH_DEPTH && level.length <= MOST_FOLDERS_SEARCHED; depth++) {
    level = level.flatMap(subfolders);
    const projects = level.filter(isProject);
    if (projects.length > 0) return projects.sort();
  }
  return [];
}

/** Looks below `cwd` too, since `lore dev ./folder` leaves people standing above their project. */
export function findProjectNear(cwd: string): string {
  const above = findProjectRoot(cwd);
  const [only, ...others] = above ? [above] : nearestProjectsBelow(cwd);
  if (only === undefined) {
    const step = 'Run `lore dev <folder>` to make one, or name one with --project.';
    throw new LoreError('LORE_E_NO_PROJECT', `There is no Lorepack project in or near ${cwd}.`, step);
  }
  if (others.length === 0) return only;
  const names = [only, ...others].map((root) => relative(cwd, root)).join(', ');
  throw new LoreError('LORE_E_INVALID_ARGUMENT', `Several projects lie here: ${names}.`, 'Name one with --project.');
}

/** The workspace is where the person stands, unless that is within the project, or is their home or above it. */
export function siteOf(project: string, cwd: string, machine: Machine): Site {
  const [root, here] = [realPath(project), realPath(cwd)];
  const workspace = isInside(root, here) || isInside(here, realPath(machine.home)) ? root : here;
  return { root, workspace, machine };
}
