import { documentText } from '../../objects/document.ts';
import { buildIdOf, type Link } from '../../objects/link.ts';
import { walkFiles } from '../../objects/tree-walk.ts';
import { NoteSchema } from '../../runtime/notes/schema.ts';
import type { Repository } from '../repository.ts';
import { resolveBuild } from '../revisions.ts';
import type { Task } from '../task.ts';
import { type NoteDocument, parseDocument } from './document.ts';
import { WorkingCode } from './working-code.ts';
import { type Code, Workspace } from './workspace.ts';

/** The notes of a build. Code comes from the build too, and from the working tree where the build lacks it. */
export async function builtWorkspace({ root, store, objects }: Repository, revision: string, task: Task = {}) {
  const build = await resolveBuild(store, revision);
  const { settings, tree } = await objects.read(build);
  const schema = new NoteSchema(settings.notes);
  const artifacts = new Map<string, Link<'artifact'>>();
  const documents: NoteDocument[] = [];
  for await (const { path, entry } of walkFiles(objects, tree)) {
    if (!('artifact' in entry) || schema.excludes(path)) continue;
    artifacts.set(path, entry.artifact);
    if (schema.isNote(path)) documents.push(await parseDocument(path, await documentText(objects, entry.artifact)));
  }

  const working = new WorkingCode(root, schema, task);
  const code: Code = {
    paths: async () => [...new Set([...artifacts.keys(), ...(await working.paths())])],
    async read(path) {
      const link = artifacts.get(path);
      if (!link) return working.read(path);
      const artifact = await objects.read(link);
      return artifact.verbatim ? Buffer.from(await documentText(objects, artifact)) : undefined;
    },
  };
  return new Workspace(settings, documents, code, buildIdOf(build));
}
