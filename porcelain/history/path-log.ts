import { LoreError } from '../../objects/errors.ts';
import { buildIdOf, type Link } from '../../objects/link.ts';
import { normalisePath } from '../../objects/names.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { diffBuilds } from '../../runtime/diff/diff-builds.ts';
import { pathHistory } from '../../runtime/history/path-history.ts';
import { ancestorCells, ancestorFields, cutNote, lineageOf } from './lineage.ts';
import { renderFiles } from './render-diff.ts';

interface PathLogOptions {
  limit?: number | undefined;
  patch?: boolean | undefined;
}

/** The builds from `start` down the stack that changed a file or folder, each with what it changed there. */
export async function pathLog(
  context: Context,
  start: Link<'build'>,
  typedPath: string,
  { limit, patch }: PathLogOptions,
): Promise<Outcome> {
  const { store, objects } = context.repository();
  const lineage = lineageOf(store, start);
  const builds = lineage.map(({ link }) => link);
  const entries = [];
  for await (const { level, change, path, from } of pathHistory(objects, builds, normalisePath(typedPath))) {
    context.signal.throwIfAborted();
    const ancestor = lineage[level] ?? lineage[0];
    const { files, rules } = await diffBuilds(objects, builds[level + 1], ancestor.link, {
      patch,
      paths: from ? [path, from] : [path],
    });
    if (entries.push({ ancestor, change, path, files, rules }) === limit) break;
  }
  if (entries.length === 0) {
    throw new LoreError(
      'LORE_E_NOT_FOUND',
      `No build in the history has ${typedPath}.`,
      'Give the path as a citation names it, relative to the project.',
    );
  }
  return {
    json: {
      buildId: buildIdOf(start),
      path: normalisePath(typedPath),
      changes: entries.map(({ ancestor, ...entry }) => ({ ...ancestorFields(ancestor), ...entry })),
    },
    human: [
      ...entries.flatMap(({ ancestor, ...changes }) => [
        [context.style.bold(ancestorCells(ancestor).join('  ')), ancestor.message ?? ''].join('  ').trimEnd(),
        ...renderFiles(context.style, changes).map((line) => `  ${line}`),
      ]),
      ...cutNote(entries.map(({ ancestor }) => ancestor)),
    ],
  };
}
