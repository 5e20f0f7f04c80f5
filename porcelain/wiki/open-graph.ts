import type { Context } from '../../plumbing/command/context.ts';
import { WorkingTree } from '../../plumbing/notes/working-tree.ts';
import { WikiGraph } from '../../plumbing/wiki/graph.ts';
import { wikiFolderOf } from '../../plumbing/wiki/settings.ts';
import { WikiFiles } from '../../plumbing/wiki/wiki-files.ts';

/** The articles and notes as they are on disk now. */
export async function openGraph(context: Context) {
  const repository = context.repository();
  const wiki = await WikiFiles.read(wikiFolderOf(await repository.project()));
  const notes = await (await WorkingTree.open(repository.root, context)).workspace();
  return { wiki, graph: new WikiGraph(wiki, notes) };
}
