import fs from 'node:fs';
import { join } from 'node:path';
import { checkNotes } from '../../plumbing/notes/check.ts';
import { notesFor, readGoverned, workspaceAround } from '../../plumbing/notes/context.ts';
import { createNote } from '../../plumbing/notes/create.ts';
import { freezeEfforts } from '../../plumbing/notes/freeze.ts';
import { nextSteps } from '../../plumbing/notes/next.ts';
import { describeNote } from '../../plumbing/notes/show.ts';
import { WorkingTree } from '../../plumbing/notes/working-tree.ts';
import { folderWith, REPOSITORY } from './cli.ts';

export const configWith = (more) => `version: 1\nname: test\nsources: [.]\n${more}\n`;

/** A Markdown note. `fields` are lines of YAML. */
export const note = (fields, body = 'Text.') => `---\n${fields}\n---\n${body}\n`;

/** A scratch folder with the real command, and with the plumbing for notes called in this process. */
export function notesIn(files = {}) {
  const folder = folderWith(files);
  const tree = () => WorkingTree.open(folder.root);
  const workspace = async () => (await tree()).workspace();

  async function context(...paths) {
    const opened = await tree();
    const governed = await readGoverned(opened.code, paths);
    return [...notesFor(await workspaceAround(opened, governed), governed).notes];
  }

  async function show(name) {
    const opened = await workspace();
    return describeNote(opened, opened.notebook.names.require(name));
  }

  const problems = async () => (await checkNotes(await workspace())).problems;
  const read = (path) => fs.readFileSync(folder.path(path), 'utf8');
  return {
    ...folder,
    context,
    show,
    problems,
    read,
    governing: async (...paths) => (await context(...paths)).map(({ name }) => name),
    faults: async () => (await problems()).map(({ path, line, code }) => `${path}:${line} ${code}`),
    next: async () => nextSteps(await workspace()).map(({ action, name }) => `${action} ${name}`),
    freeze: async (...names) => freezeEfforts(await tree(), names),
    create: async (type, title, ...supersedes) =>
      createNote(await tree(), { type, title, supersedes, date: '2031-04-30' }),
    replace: (path, from, to) => folder.write({ [path]: read(path).replace(from, to) }),
  };
}

/** A copy of the lending library in `fixtures/notes`, with `files` on top. */
export function library(files = {}) {
  const folder = notesIn();
  fs.cpSync(join(REPOSITORY, 'fixtures', 'notes'), folder.root, { recursive: true });
  folder.write(files);
  return folder;
}
