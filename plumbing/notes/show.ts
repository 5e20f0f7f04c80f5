import { anchorsOf } from '../../runtime/notes/anchors.ts';
import { type ChecklistItem, checklistOf } from '../../runtime/notes/body.ts';
import type { Note } from '../../runtime/notes/note.ts';
import { scanCode } from './code-scan.ts';
import type { NoteCard, ReadingOptions, Workspace } from './workspace.ts';

export interface NoteDetails extends NoteCard {
  aliases: string[];
  checklist: { done: number; total: number; items: ChecklistItem[] };
  /** Newest first, with the note itself. Empty for a note that is in no chain. */
  history: NoteCard[];
  /** A link that does not mean exactly one note has no name, and no path unless it means an article of the wiki. */
  links: { field: string | null; target: string; line: number; name: string | null; path: string | null }[];
  backlinks: { field: string | null; name: string; path: string; line: number }[];
  anchors: { anchor: string; files: string[] }[];
  citedBy: { path: string; line: number }[];
}

export function tasksOf(workspace: Workspace, note: Note): ChecklistItem[] {
  const { body, markup, head } = workspace.documentOf(note);
  return checklistOf(body, markup).map((item) => ({ ...item, line: head.length + item.line }));
}

async function linksFrom(workspace: Workspace, note: Note, options: ReadingOptions): Promise<NoteDetails['links']> {
  const { names } = workspace.notebook;
  const links = workspace.linksOf(note);
  const meansNoNote = (target: string) => names.find(target, note.path).length === 0;
  const findArticles = links.some(({ target }) => meansNoNote(target)) ? await options.openArticles?.() : undefined;
  return links.map(({ field = null, target, line }) => {
    const to = names.resolve(target, note.path);
    if (to) return { field, target, line, name: names.of(to), path: to.path };
    const [article = null, ...others] = (!field && meansNoNote(target) && findArticles?.(target, note.path)) || [];
    return { field, target, line, name: null, path: others.length === 0 ? article : null };
  });
}

export async function describeNote(
  workspace: Workspace,
  note: Note,
  options: ReadingOptions = {},
): Promise<NoteDetails> {
  const { notebook } = workspace;
  const { names } = notebook;
  const anchors = anchorsOf(note);
  const paths = await workspace.code.paths();
  const scan = await scanCode(workspace, { ...options, symbols: anchors.filter((anchor) => 'symbol' in anchor) });
  const items = tasksOf(workspace, note);
  const history = notebook.history(note);
  return {
    ...workspace.cardOf(note),
    aliases: note.aliases,
    checklist: { done: items.filter((item) => item.done).length, total: items.length, items },
    history: history.length > 1 ? history.map((each) => workspace.cardOf(each)) : [],
    links: await linksFrom(workspace, note, options),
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
