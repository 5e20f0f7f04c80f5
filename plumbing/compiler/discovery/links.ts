// Which symbolic links may be followed.
import fs from 'node:fs';
import { relative, sep } from 'node:path';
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

const verdictsOn = (root: string, real: string) =>
  relative(root, real)
    .split(sep)
    .map((name) => IgnoreScope.empty.judge(name, name, false));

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
  return (
    verdictsOn(root, real).every((verdict) => verdict === 'keep') && !linkedFrom.some((above) => isInside(real, above))
  );
}

/**
 * Whether a source within the project is reached through a link. It refuses one that leads out, or to a credential,
 * since a reader of `lore.yaml` could not tell.
 */
export function isLinkedSource(project: Project, { absolute, mount, outside }: Source): boolean {
  if (outside || mount === '') return false;
  const [root, real] = [fs.realpathSync(project.root), fs.realpathSync(absolute)];
  if (relative(root, real) === relative(project.root, absolute)) return false;
  if (!isInside(root, real)) {
    const step = `If that is meant, name its target: { id: ${JSON.stringify(mount.split('/').at(-1))}, root: ${JSON.stringify(relative(root, real))} }.`;
    throw new LoreError('LORE_E_PATH_ESCAPE', `The source ${mount} is a link that leads out of the project.`, step);
  }
  if (!verdictsOn(root, real).includes('secret')) return true;
  const message = `The source ${mount} is a link to ${relative(root, real)}, whose name looks like a credential.`;
  throw new LoreError('LORE_E_PATH_ESCAPE', message, 'Remove it from `sources` in lore.yaml.');
}
