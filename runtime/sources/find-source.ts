import { LoreError } from '../../objects/errors.ts';
import type { Artifact } from '../../objects/kinds/artifact.ts';
import type { ArtifactEntry } from '../../objects/kinds/tree.ts';
import { type Link, shortBuildId } from '../../objects/link.ts';
import { baseName, normalisePath } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry } from '../../objects/tree-walk.ts';

export interface Source {
  path: string;
  entry: ArtifactEntry;
  artifact: Artifact;
  title: string;
}

/** A file that declares no title goes by its name. */
export const titleOf = (path: string, declared: string | null | undefined): string => declared || baseName(path);

export const notFound = (message: string, remediation: string) =>
  new LoreError('LORE_E_NOT_FOUND', message, remediation);

/** Looks only in the build, so no path can reach the file system. */
export async function findSource(objects: Objects, build: Link<'build'>, typedPath: string): Promise<Source> {
  const path = normalisePath(typedPath);
  const { tree } = await objects.read(build);
  const entry = await findEntry(objects, tree, path);
  if (!entry) {
    throw notFound(
      `Build ${shortBuildId(build)} has no source at ${typedPath}.`,
      'Give the path as a search result cites it, relative to the project.',
    );
  }
  if ('tree' in entry) throw notFound(`${typedPath} is a folder.`, 'Name one of the files in it.');
  if ('skipped' in entry) {
    throw notFound(
      `${path} was left out of the build (${entry.skipped}).`,
      'Run `lore inspect warnings` to see the reason.',
    );
  }
  const artifact = await objects.read(entry.artifact);
  return { path, entry, artifact, title: titleOf(path, artifact.title) };
}
