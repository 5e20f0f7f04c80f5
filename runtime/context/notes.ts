import type { Build } from '../../objects/kinds/build.ts';
import type { Objects } from '../../objects/reader.ts';
import type { ContextBundle, GoverningNote } from '../contracts/context.ts';
import { notebookOfBuild } from '../notes/built-notes.ts';
import { governedFiles, type WorkingFiles } from '../notes/governed-files.ts';
import { governingNotes } from '../notes/governing.ts';
import { contextPathsAbove } from '../notes/schema.ts';
import { tokensInJson } from './tokens.ts';

export interface Governance {
  /** The leading ones, for as long as they fit. */
  notes: GoverningNote[];
  notices: NonNullable<ContextBundle['notices']>;
}

const MAX_REASONS = 3;
const MAX_NAMED_FILES = 3;

/** The notes of `build` that govern the files of a request, listed within `room` tokens. */
export async function governanceOf(
  { objects, build, working }: { objects: Objects; build: Build; working?: WorkingFiles | undefined },
  typedPaths: string[],
  room: number,
): Promise<Governance> {
  const files = await governedFiles(objects, build, typedPaths, working);
  const contextPaths = files.flatMap(({ path }) => contextPathsAbove(path));
  const notebook = await notebookOfBuild(objects, build, contextPaths);
  const governing = governingNotes(notebook, files);

  const notes: GoverningNote[] = [];
  let left = room;
  for (const { note, reasons, replaces } of governing) {
    const status = notebook.statusOf(note);
    const listed = {
      name: notebook.names.of(note),
      path: note.path,
      ...(status && { status }),
      reasons: reasons.slice(0, MAX_REASONS).map(({ message }) => message),
      ...(replaces.length > 0 && { replaces: replaces.map((old) => notebook.names.of(old)) }),
    };
    left -= tokensInJson(listed);
    if (left < 0) break;
    notes.push(listed);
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
  return { notes, notices };
}
