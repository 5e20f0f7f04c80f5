import type { Flag } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { findNotesRoot, WorkingTree } from '../../plumbing/notes/working-tree.ts';
import type { NoteCard, ReadingOptions, Workspace } from '../../plumbing/notes/workspace.ts';

export const NOTES_BUILD_FLAG: Flag = { value: 'revision', help: "Use this build's notes instead of the working tree" };

export const openWorkingTree = (context: Context): Promise<WorkingTree> =>
  WorkingTree.open(findNotesRoot(context.cwd), context);

/** All the notes of the working tree, or of the build that `revision` names. */
export async function openWorkspace(
  context: Context,
  revision: string | undefined,
  { willSearch = false } = {},
): Promise<Workspace> {
  if (revision === undefined) {
    const tree = await openWorkingTree(context);
    return willSearch ? tree.searchableWorkspace(context.env) : tree.workspace();
  }
  const { builtWorkspace } = await import('../../plumbing/notes/built-workspace.ts');
  return builtWorkspace(context.repository(), revision, context);
}

/** The wiki's code is loaded only when a link needs it. */
export const readingOptions = (context: Context, { code }: Workspace): ReadingOptions => ({
  signal: context.signal,
  async openArticles() {
    const { articleFinder } = await import('../../plumbing/wiki/article-finder.ts');
    return articleFinder(findNotesRoot(context.cwd), code);
  },
});

/** The part of every JSON result that says where it came from. The working tree has no build ID. */
export const originOf = (workspace: Workspace) => ({ buildId: workspace.buildId ?? null });

export const kindOf = ({ type, status }: NoteCard): string => `(${[type, status].filter(Boolean).join(', ')})`;
