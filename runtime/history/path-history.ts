import { type Entry, sameEntry } from '../../objects/kinds/tree.ts';
import type { Link } from '../../objects/link.ts';
import type { Objects } from '../../objects/reader.ts';
import { diffTrees } from '../../objects/tree-diff.ts';
import { findEntry } from '../../objects/tree-walk.ts';

/** What one build did to a file or folder. The oldest build adds all that it has. */
export interface PathChange {
  /** The build's place in the list that was given. */
  level: number;
  change: 'added' | 'changed' | 'removed' | 'renamed' | 'rules';
  path: string;
  /** For a rename. */
  from?: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/** The file that went from `older` when `added` came in `newer`, with the very same content. */
async function renamedFrom(objects: Objects, older: Link<'tree'>, newer: Link<'tree'>, added: Entry) {
  if (!('artifact' in added)) return undefined;
  for await (const { path, before, after } of diffTrees(objects, older, newer)) {
    if (!after && before && 'artifact' in before && before.artifact.id === added.artifact.id) return { path, before };
  }
  return undefined;
}

function changeBetween(before: Entry | undefined, after: Entry | undefined): PathChange['change'] {
  if (!before) return 'added';
  if (!after) return 'removed';
  return 'artifact' in before && 'artifact' in after && before.artifact.id === after.artifact.id ? 'rules' : 'changed';
}

/** The changes to a normalised path, across its renames. `builds` and the changes are newest first. */
export async function* pathHistory(
  objects: Objects,
  builds: Link<'build'>[],
  start: string,
): AsyncGenerator<PathChange> {
  let path = start;
  for (const [level, build] of builds.entries()) {
    const parent = builds[level + 1];
    const newer = (await objects.read(build)).tree;
    const older = parent && (await objects.read(parent)).tree;
    const after = await findEntry(objects, newer, path);
    const before = older && (await findEntry(objects, older, path));
    if (sameEntry(before, after)) continue;
    const origin = older && after && !before && (await renamedFrom(objects, older, newer, after));
    if (origin) {
      yield { level, change: 'renamed', path, from: origin.path, before: origin.before, after };
      path = origin.path;
    } else yield { level, change: changeBetween(before, after), path, before, after };
  }
}
