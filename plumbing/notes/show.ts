import { anchorsOf } from '../../runtime/notes/anchors.ts';
import { type ChecklistItem, checklistOf } from '../../runtime/notes/body.ts';
import type { Note } from '../../runtime/notes/note.ts';
import type { Task } from '../task.ts';
import { scanCode } from './code-scan.ts';
import type { NoteCard, Workspace } from './workspace.ts';

export interface NoteDetails extends NoteCard {
  aliases: string[];
  checklist: { done: number; total: number; items: ChecklistItem[] };
  /** Newest first, with the note itself. Empty for a note that is in no chain. */
  history: NoteCard[];
  /** A link that does not mean exactly one note has no name and no path. */
  links: { field: string | null; target: string; line: number; name: string | null; path: string | null }[];
  backlinks: { field: string | null; name: string; path: string; line: number }[];
  anchors: { anchor: string; files: string[] }[];
  citedBy: { path: string; line: number }[];
}

export function tasksOf(workspace: Workspace, note: Note): ChecklistItem[] {
  const { body, markup, head } = workspace.documentOf(note);
  return checklistOf(body, markup).map((item) => ({ ...item, line: head.length + item.line }));
}

export async function describeNote(workspace: Workspace, note: Note, task: Task = {}): Promise<NoteDetails> {
  const { notebook } = workspace;
  const { names } = notebook;
  const anchors = anchorsOf(note);
  const paths = await workspace.code.paths();
  const scan = await scanCode(workspace, { ...task, symbols: anchors.filter((anchor) => 'symbol' in anchor) });
  const items = tasksOf(workspace, note);
  const history = notebook.history(note);
  return {
    ...workspace.cardOf(note),
    aliases: note.aliases,
    checklist: { done: items.filter((item) => item.done).length, total: items.length, items },
    history: history.length > 1 ? history.map((each) => workspace.cardOf(each)) : [],
    links: workspace.linksOf(note).map(({ field = null, target, line }) => {
      const to = names.resolve(target, note.path);
      return { field, target, line, name: to ? names.of(to) : null, path: to?.path ?? null };
    }),
    backlinks: workspace
      .linkGraph()
      .incoming(note)
      .filter(({ from }) => from !== note)
      .map(({ field = null, from, line }) => ({ field, name: names.of(from), path: from.path, line })),
    anchors: anchors.map((anchor) => ({
      anchor: anchor.written,
      files: 'symbol' in anchor ? (scan.users.get(anchor) ?? []) : paths.filter(anchor.matches),
    })),
    citedBy: scan.citations
      .filter(({ target }) => names.resolve(target) === note)
      .map(({ path, line }) => ({ path, line })),
  };
}
