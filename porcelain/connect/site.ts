import { relative } from 'node:path';
import { LoreError } from '../../objects/errors.ts';
import { isInside } from '../../plumbing/compiler/project.ts';
import { findProjectRoot } from '../../plumbing/repository.ts';
import { nearestProjectsBelow } from '../shell/nearby-projects.ts';
import { realPath } from './launch.ts';
import type { Machine } from './machine.ts';

/** A project, and the folder in which a client should have it. Both are real paths. */
export interface Site {
  root: string;
  workspace: string;
  machine: Machine;
}

/** Looks below `cwd` too. */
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
