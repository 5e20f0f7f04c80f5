import type { ContextBundle, GoverningNote } from '../contracts/context.ts';
import { governedFiles } from '../notes/governed-files.ts';
import { governingNotes } from '../notes/governing.ts';
import { textOf } from '../notes/note.ts';
import { Notebook } from '../notes/notebook.ts';
import { NoteSchema } from '../notes/schema.ts';
import type { CataloguedDocument } from '../projection/catalogue.ts';
import type { ContextSources } from './assemble.ts';
import { tokensInJson } from './tokens.ts';

export interface NoteToQuote {
  document: CataloguedDocument;
  summarySection: string;
}

export interface Governance {
  /** The leading ones, for as long as they fit. */
  notes: GoverningNote[];
  toQuote: NoteToQuote[];
  notices: NonNullable<ContextBundle['notices']>;
}

const MAX_SUMMARY = 300;
const MAX_REASONS = 3;
const MAX_NAMED_FILES = 3;

/** The projection holds every note's fields, so no object is read. */
async function notebookOf({ build: { settings }, index }: ContextSources): Promise<Notebook> {
  const schema = new NoteSchema(settings.notes);
  const fields = await index.frontMatter();
  const notes = index.catalogue.documents.filter(({ path }) => schema.isNote(path));
  return new Notebook(
    settings,
    notes.map(({ path }) => ({ path, fields: fields.get(path) })),
  );
}

/** The notes of a build that govern the files of a request, listed within `room` tokens. */
export async function governanceOf(sources: ContextSources, typedPaths: string[], room: number): Promise<Governance> {
  const files = await governedFiles(sources.objects, sources.build, typedPaths, sources.working);
  const notebook = await notebookOf(sources);
  const governing = governingNotes(notebook, files);

  const notes: GoverningNote[] = [];
  const toQuote: NoteToQuote[] = [];
  let left = room;
  for (const { note, reasons, replaces } of governing) {
    const status = notebook.statusOf(note);
    const summary = textOf(note.fields.summary)?.slice(0, MAX_SUMMARY).toWellFormed();
    const listed = {
      name: notebook.names.of(note),
      path: note.path,
      ...(status && { status }),
      ...(summary && { summary }),
      reasons: reasons.slice(0, MAX_REASONS).map(({ message }) => message),
      ...(replaces.length > 0 && { replaces: replaces.map((old) => notebook.names.of(old)) }),
    };
    left -= tokensInJson(listed);
    if (left < 0) break;
    notes.push(listed);
    const document = sources.index.catalogue.documentAt(note.path);
    if (document) toQuote.push({ document, summarySection: note.type?.summary ?? 'Summary' });
  }

  const notices: Governance['notices'] = [];
  if (notes.length < governing.length) {
    const message = `The budget leaves out ${governing.length - notes.length} of the notes that govern these files.`;
    notices.push({ code: 'notes-omitted', message });
  }
  const unread = files.filter(({ text }) => text === undefined).map(({ path }) => JSON.stringify(path));
  if (unread.length > 0) {
    const named = unread.slice(0, MAX_NAMED_FILES).join(', ') + (unread.length > MAX_NAMED_FILES ? ' and more' : '');
    notices.push({ code: 'file-unread', message: `With no text at hand, ${named} matched notes by path only.` });
  }
  return { notes, toQuote, notices };
}
