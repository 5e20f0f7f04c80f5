import { isJsonMap } from '../../objects/kinds/fields.ts';
import { sha256 } from '../../objects/store/hash.ts';
import type { Note } from '../../runtime/notes/note.ts';
import type { Workspace } from './workspace.ts';

const HASH_LENGTH = 12;

/** Any type with a `frozen` field plans work against specs. */
export const isEffort = (note: Note): boolean => note.type?.fields.frozen !== undefined;

export const isOpen = ({ notebook }: Workspace, effort: Note): boolean =>
  effort.status !== 'done' && !notebook.isRetired(effort);

export const specsOf = ({ notebook }: Workspace, effort: Note): Note[] => [
  ...new Set(notebook.linkedFrom(effort).flatMap(({ field, to }) => (field === 'specs' || field === 'spec' ? to : []))),
];

/** Fields, line endings, encoding and the blank lines around a body do not count. */
export const hashOfBody = (workspace: Workspace, spec: Note): string =>
  sha256(Buffer.from(workspace.documentOf(spec).body.trim())).slice(0, HASH_LENGTH);

/** Hashes by path. Org holds the map in a list, since only a value in brackets is read as YAML. */
export const frozenIn = (effort: Note): Map<string, string> =>
  new Map(
    [effort.fields.frozen]
      .flat()
      .flatMap((map) => (isJsonMap(map) ? Object.entries(map) : []))
      .map(([path, hash]) => [path, String(hash)]),
  );

/** The frozen specs that have changed since, or that are no longer at their paths. */
export function driftOf(workspace: Workspace, effort: Note): { path: string; spec: Note | undefined }[] {
  return [...frozenIn(effort)].flatMap(([path, hash]) => {
    const spec = workspace.notebook.names.at(path);
    return spec && hashOfBody(workspace, spec) === hash ? [] : { path, spec };
  });
}
