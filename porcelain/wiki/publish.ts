import { buildIdOf, shortBuildId } from '../../objects/link.ts';
import { findEntry } from '../../objects/tree-walk.ts';
import type { Outcome } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { columns, someOf } from '../../plumbing/command/wording.ts';
import type { FileChange } from '../../plumbing/wiki/journal.ts';
import { withWikiLock } from '../../plumbing/wiki/lock.ts';
import { type RegenerateOptions, regenerate } from '../../plumbing/wiki/regenerate.ts';
import type { WikiFolder } from '../../plumbing/wiki/settings.ts';
import { buildProject } from '../lifecycle/build.ts';

export interface WrittenFile {
  path: string;
  change: 'created' | 'updated' | 'deleted';
}

/** What a run of changes comes to for each file. */
export function netChanges(folder: WikiFolder, changes: FileChange[]): WrittenFile[] {
  return [...Map.groupBy(changes, ({ file }) => file)].flatMap(([file, steps]): WrittenFile | [] => {
    const [wasThere, isThere] = [steps[0]?.before !== null, steps.at(-1)?.after !== null];
    if (!wasThere && !isThere) return [];
    return { path: `${folder.path}/${file}`, change: wasThere ? (isThere ? 'updated' : 'deleted') : 'created' };
  });
}

export const fileLines = (files: WrittenFile[]): string[] => columns(files.map(({ change, path }) => [change, path]));

/** The last step: a build with the articles in it. A rollback's pin holds, as it does for `lore dev`. */
export async function rebuild(context: Context, files: WrittenFile[]) {
  const repository = context.repository();
  const articles = files.filter(({ path }) => path.endsWith('.md') && !path.includes('/.'));
  const { signal, note } = context;
  const message = articles.length > 0 ? 'Update the wiki' : undefined;
  const { link, build, state } = await buildProject(repository, { signal, note, message, keepPin: true }).catch(
    (error) => {
      if (files.length > 0) note(`Wrote ${someOf(files.map(({ path }) => path))}, but no active build holds them yet.`);
      throw error;
    },
  );
  const lines = {
    pinned: `${shortBuildId(link)} is pinned and stays active. Run \`lore build\` to serve the wiki as it is now.`,
    unchanged: `${shortBuildId(link)} stays active.`,
    activated: `${shortBuildId(link)} is active.${articles.length > 0 ? ' Review it with `lore diff`.' : ''}`,
  };

  const missing: string[] = [];
  for (const { path, change } of state === 'pinned' ? [] : articles) {
    if (change !== 'deleted' && !(await findEntry(repository.objects, build.tree, path))) missing.push(path);
  }
  if (missing.length > 0)
    note(`Warning: the build leaves out ${someOf(missing)}. Check the ignore files and lore.yaml.`);
  return {
    json: { buildId: buildIdOf(link), pinned: state === 'pinned' },
    isNew: state === 'activated',
    line: lines[state === 'candidate' ? 'activated' : state],
  };
}

/** For the passes that need no model. With `quietly`, one that changes nothing has no lines to show. */
export function regenerateAndBuild(
  context: Context,
  options: RegenerateOptions & { quietly?: boolean },
): Promise<Outcome> {
  const repository = context.repository();
  return withWikiLock(repository, context, async (folder) => {
    const { signal, note } = context;
    const files = netChanges(folder, await regenerate(repository, folder, { ...options, signal, note }));
    const lines = files.length > 0 ? fileLines(files) : ['The generated files are up to date.'];
    if (options.dryRun) return { json: { dryRun: true, files }, human: [...lines, 'Nothing was written.'] };
    const built = await rebuild(context, files);
    const isSilent = options.quietly && files.length === 0 && !built.isNew;
    return { json: { ...built.json, files }, human: isSilent ? [] : [...lines, built.line] };
  });
}
