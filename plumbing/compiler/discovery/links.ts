// Which symbolic links may be followed.
import fs from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { LoreError } from '../../../objects/errors.ts';
import { isInside, type Project, type Source } from '../project.ts';
import { IgnoreScope } from './ignore-scope.ts';

interface FoundLink {
  path: string;
  absolute: string;
  /** The real paths of the folders whose links led here. */
  linkedFrom: string[];
}

export function statThroughLink(absolute: string): fs.Stats | undefined {
  try {
    return fs.statSync(absolute);
  } catch {
    return undefined;
  }
}

/** Refuses a link that leads out of the project and its source. */
export function followsLink(project: Project, source: Source, { path, absolute, linkedFrom }: FoundLink): boolean {
  if (!source.followSymlinks) return false;
  const real = fs.realpathSync(absolute);
  const roots = [source.absolute, project.root].map((root) => fs.realpathSync(root));
  const root = roots.find((candidate) => isInside(candidate, real));
  if (root === undefined) {
    const step = 'Remove the link, or add its target to `sources` with an id.';
    throw new LoreError('LORE_E_PATH_ESCAPE', `The link ${path} leads out of the project and its source.`, step);
  }
  const isHidden = (name: string) => IgnoreScope.empty.judge(name, name, false) !== 'keep';
  return !relative(root, real).split(sep).some(isHidden) && !linkedFrom.some((above) => isInside(real, above));
}

/** Where a source within the project really lies, if it is reached through a link. */
export function targetOfSource(project: Project, { absolute, mount, outside }: Source): string | undefined {
  if (outside || mount === '') return undefined;
  const real = fs.realpathSync(absolute);
  return relative(fs.realpathSync(project.root), real) === relative(project.root, absolute) ? undefined : real;
}

/** A reader of `lore.yaml` cannot see where a source leads. So it is said if that is outside, and a credential is refused. */
export function warningsOfLinkedSource(project: Project, { mount, followSymlinks }: Source, target: string): string[] {
  if (followSymlinks) return [];
  const [link, name] = [`The source ${mount} is a link to ${target}`, basename(target)];
  if (IgnoreScope.empty.judge(name, name, false) === 'secret') {
    const step = 'Remove it from `sources` in lore.yaml, or give it `followSymlinks: true`.';
    throw new LoreError('LORE_E_PATH_ESCAPE', `${link}, whose name looks like a credential.`, step);
  }
  const isWithinProject = isInside(fs.realpathSync(project.root), target);
  return isWithinProject ? [] : [`${link}, outside the project. \`followSymlinks: true\` says that this is meant.`];
}
