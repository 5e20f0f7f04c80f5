import type { Build } from '../../objects/kinds/build.ts';
import type { ArtifactEntry } from '../../objects/kinds/tree.ts';
import type { Objects } from '../../objects/reader.ts';
import { findEntry, walkFiles } from '../../objects/tree-walk.ts';
import { Notebook, type NoteFile } from './notebook.ts';
import { NoteSchema } from './schema.ts';

const READ_TOGETHER = 32;

/** The notes in a build's notes folder, and those of `contextPaths` that it holds. No text is read. */
export async function notebookOfBuild(objects: Objects, build: Build, contextPaths: string[]): Promise<Notebook> {
  const schema = new NoteSchema(build.settings.notes);
  const entries = new Map<string, ArtifactEntry>();
  const folder = await findEntry(objects, build.tree, schema.folder);
  if (folder && 'tree' in folder) {
    for await (const { path, entry } of walkFiles(objects, folder.tree, schema.folder)) {
      if ('artifact' in entry && schema.isNote(path)) entries.set(path, entry);
    }
  }
  for (const path of new Set(contextPaths)) {
    const entry = await findEntry(objects, build.tree, path);
    if (entry && 'artifact' in entry && schema.isNote(path)) entries.set(path, entry);
  }

  const read = async ([path, { artifact }]: [string, ArtifactEntry]) => ({
    path,
    fields: (await objects.read(artifact)).frontMatter,
  });
  const waiting = [...entries];
  const files: NoteFile[] = [];
  while (waiting.length > 0) files.push(...(await Promise.all(waiting.splice(0, READ_TOGETHER).map(read))));
  return new Notebook(build.settings, files);
}
