import fs from 'node:fs';
import { join } from 'node:path';
import { joinPath } from '../../objects/names.ts';
import type { Note } from '../../runtime/notes/note.ts';
import { Notebook } from '../../runtime/notes/notebook.ts';
import { fold, isContextFile, type NoteType } from '../../runtime/notes/schema.ts';
import { oneLine } from '../../runtime/one-line.ts';
import { invalidArgument } from '../command/input.ts';
import type { Task } from '../task.ts';
import { isDeviceName } from '../windows-names.ts';
import { scanCode } from './code-scan.ts';
import { decodeDocument } from './document.ts';
import { type FieldEdits, withFields } from './edit-fields.ts';
import { type NoteWrite, planCreation, planEdit, writeNotes } from './note-writer.ts';
import { fillTemplate, templateFor } from './templates.ts';
import type { WorkingTree } from './working-tree.ts';
import type { Workspace } from './workspace.ts';

export interface NewNote {
  type: string;
  title: string;
  supersedes: string[];
  /** As `2031-04-30`, for templates. */
  date: string;
}

export interface CreatedNote {
  name: string;
  path: string;
  superseded: { name: string; path: string }[];
  /** Links and citations that meant one note until now, each with the name to write instead. */
  ambiguous: { path: string; line: number; target: string; meant: string }[];
}

const MAX_SLUG = 60;
const NUMBER_WIDTH = 4;

function slugOf(title: string): string {
  const plain = fold(title.normalize('NFKD').replace(/(?<=[a-z])[\u0300-\u036f]+|['’]/gi, ''));
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)?.join('-');
  if (!words)
    throw invalidArgument(
      'The title has no letter or digit to make a file name of.',
      'Give the note a title in words.',
    );
  const start = [...words].slice(0, MAX_SLUG + 1).join('');
  const slug = start === words ? words : start.replace(/-[^-]*$/, '');
  return isDeviceName(slug) ? `${slug}-note` : slug;
}

/** One past the highest, as wide as that one is written. */
function nextNumber({ notes }: Notebook, type: NoteType): string {
  const [last] = notes
    .filter((note) => note.type?.name === type.name && note.number !== undefined)
    .sort((a, b) => (b.number ?? 0) - (a.number ?? 0));
  const width = /^\d+/.exec(last?.stem ?? '')?.[0].length ?? NUMBER_WIDTH;
  return String((last?.number ?? 0) + 1).padStart(width, '0');
}

function notesToSupersede(notebook: Notebook, type: NoteType, typedNames: string[]): Note[] {
  const { names } = notebook;
  const notes = new Set(typedNames.map((name) => names.require(name, (note) => note.kind === type.name)));
  for (const note of notes) {
    if (isContextFile(note.path))
      throw invalidArgument('A CONTEXT.md cannot be superseded.', `Edit ${note.path} instead.`);
    if (!notebook.isSuperseded(note)) continue;
    const successors = notebook.inForce(note).map((each) => names.of(each));
    const message = `${names.of(note)} is already superseded by ${successors.join(' and ')}.`;
    throw invalidArgument(message, `Supersede ${successors[0]} instead.`);
  }
  return [...notes];
}

/** A note that takes another's place is in force at once. Any other starts with the first status of its type. */
function firstStatus({ fields }: NoteType, isSuccessor: boolean): string | undefined {
  const values = fields.status?.values ?? [];
  return (isSuccessor && values.find((value) => value === 'accepted' || value === 'active')) || values[0];
}

async function madeAmbiguous(workspace: Workspace, after: Notebook, created: Note, task: Task) {
  const { notes, names } = workspace.notebook;
  const claimed = [created.stem, ...created.aliases, ...(created.number === undefined ? [] : [String(created.number)])];
  if (claimed.every((name) => names.find(name).length === 0)) return [];
  const links = notes.flatMap((note) => workspace.linksOf(note).map((link) => ({ ...link, path: note.path })));
  const { citations } = await scanCode(workspace, task);
  return [...links, ...citations].flatMap(({ path, line, target }) => {
    const was = after.names.at(names.resolve(target, path)?.path ?? '');
    return was && after.names.resolve(target, path) !== was ? { path, line, target, meant: after.names.of(was) } : [];
  });
}

/** Writes a note from its type's template. Those that it supersedes are marked so, and hand it their anchors. */
export async function createNote(tree: WorkingTree, request: NewNote, task: Task = {}): Promise<CreatedNote> {
  const type = tree.schema.named(request.type);
  if (!type) {
    const known = tree.schema.types.map(({ name }) => name).join(', ');
    throw invalidArgument(
      `There is no type named ${request.type}.`,
      `Use one of ${known}, or add it under notes.types in lore.yaml.`,
    );
  }
  const workspace = await tree.workspace();
  const { notebook } = workspace;
  const replaced = notesToSupersede(notebook, type, request.supersedes);
  const template = await templateFor(tree, type);
  const title = oneLine(request.title.normalize('NFC'));
  const number = type.numbered ? nextNumber(notebook, type) : '';
  const stem = [number, slugOf(title)].filter(Boolean).join('-');
  const path = joinPath(type.home, `${stem}.${template.markup === 'org' ? 'org' : 'md'}`);
  const namesake = notebook.notes.find((note) => note.kind === type.name && fold(note.stem) === stem);
  if (namesake || fs.existsSync(join(tree.root, path))) {
    throw invalidArgument(`${namesake?.path ?? path} already exists.`, 'Edit that note, or choose another title.');
  }

  const draft = Buffer.from(fillTemplate(template, { title, number, date: request.date, type: type.name }));
  const given = (await decodeDocument(path, draft)).fields ?? {};
  const status = firstStatus(type, replaced.length > 0);
  const anchors = [...new Set(replaced.flatMap((note) => note.anchors))];
  const fields: FieldEdits = {
    type: type.name,
    ...(status && (replaced.length > 0 || !given.status) && { status }),
    ...(replaced.length > 0 && { supersedes: replaced.map((note) => `[[${notebook.names.of(note)}]]`) }),
    ...(anchors.length > 0 && { anchors }),
    ...(type.fields.frozen && !Object.hasOwn(given, 'specs') && { specs: [] }),
  };
  const bytes = await withFields(path, draft, fields);

  // The successor goes first: should the rest be cut short, it already supersedes the others.
  const writes: NoteWrite[] = [planCreation(tree, path, bytes)];
  for (const old of replaced) writes.push(await planEdit(tree, old.path, { status: 'superseded', anchors: undefined }));
  const after = new Notebook(workspace.settings, [...notebook.notes, await decodeDocument(path, bytes)]);
  const created = after.names.require(path);
  const ambiguous = await madeAmbiguous(workspace, after, created, task);
  writeNotes(writes);
  const superseded = replaced.map((note) => ({ name: notebook.names.of(note), path: note.path }));
  return { name: after.names.of(created), path, superseded, ambiguous };
}
