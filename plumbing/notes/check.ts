import { compareText } from '../../objects/names.ts';
import { type Anchor, anchorsOf, type PathAnchor } from '../../runtime/notes/anchors.ts';
import { pathFrom } from '../../runtime/notes/names.ts';
import type { Note } from '../../runtime/notes/note.ts';
import type { Notebook } from '../../runtime/notes/notebook.ts';
import { fold, isContextFile } from '../../runtime/notes/schema.ts';
import { fieldProblems } from './check-fields.ts';
import { type CodeScan, scanCode } from './code-scan.ts';
import { lineOfField } from './document.ts';
import { driftOf, isEffort, isOpen } from './efforts.ts';
import type { Problem } from './problem.ts';
import type { ReadingOptions, Workspace } from './workspace.ts';

export interface CheckReport {
  notes: number;
  files: number;
  citations: number;
  /** In the order of paths and lines. */
  problems: Problem[];
}

/** Paths in sorted order, so that those at or under one path are found without a pass over all. */
class SortedPaths {
  readonly #paths: string[];

  constructor(paths: string[]) {
    this.#paths = paths.toSorted();
  }

  some({ base, matches }: Pick<PathAnchor, 'base' | 'matches'>): boolean {
    let [low, high] = [0, this.#paths.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#paths[middle] ?? '') < base) low = middle + 1;
      else high = middle;
    }
    for (let path = this.#paths[low]; path?.startsWith(base); path = this.#paths[++low]) if (matches(path)) return true;
    return false;
  }

  has(wanted: string): boolean {
    return this.some({ base: wanted, matches: (path) => path === wanted || path.startsWith(`${wanted}/`) });
  }
}

/** What is wrong with a name that means no note, or several. `spell` writes a name as it would stand there. */
function misnamed({ names }: Notebook, target: string, found: Note[], spell: (name: string) => string) {
  if (found.length > 1) {
    const choices = found.map((note) => spell(names.of(note))).sort();
    return { message: `${spell(target)} matches ${found.length} notes.`, fix: `Write ${choices.join(' or ')}.` };
  }
  const near = names.nearest(target);
  const fix = near ? `Did you mean ${spell(near)}?` : 'Correct the name, or write the note with `lore new`.';
  return { message: `${spell(target)} matches no note.`, fix };
}

async function linkProblems(workspace: Workspace, paths: SortedPaths, options: ReadingOptions): Promise<Problem[]> {
  const { notebook } = workspace;
  const unclear = notebook.notes
    // The wiki may lie among the notes, and `lore wiki lint` judges its links.
    .filter(({ fields }) => fields.modelWritten !== true)
    .flatMap((note) => workspace.linksOf(note))
    .filter(({ from, target }) => !notebook.names.resolve(target, from.path));
  const findArticles = unclear.length > 0 ? await options.openArticles?.() : undefined;

  return unclear.flatMap(({ from: { path }, target, line, field }): Problem | [] => {
    const found = notebook.names.find(target, path);
    const spell = (name: string) => `[[${name}]]`;
    if (found.length > 1) return { path, line, code: 'ambiguous-link', ...misnamed(notebook, target, found, spell) };
    // The body may also point at an article of the wiki, or at a file that is no note, such as a diagram.
    const articles = field ? [] : (findArticles?.(target, path) ?? []);
    const file = target.startsWith('file:') && !field ? pathFrom(path, target.slice('file:'.length)) : undefined;
    if (articles.length === 1 || (file !== undefined && !notebook.schema.isNote(file) && paths.has(file))) return [];
    if (articles.length === 0) return { path, line, code: 'broken-link', ...misnamed(notebook, target, [], spell) };
    const message = `${spell(target)} matches ${articles.length} articles of the wiki.`;
    return { path, line, code: 'ambiguous-link', message, fix: `Write ${articles.map(spell).join(' or ')}.` };
  });
}

/** Two branches that each add a note may pick one number. */
function* duplicateNames({ notes }: Notebook): Generator<Problem> {
  const nameOf = ({ kind, number }: Note) => fold(`${kind}/${number}`);
  const typed = notes.filter((note) => note.type?.numbered && note.number !== undefined);
  for (const [first, ...others] of Map.groupBy(typed, nameOf).values()) {
    for (const { path } of others) {
      const message = `${first?.path} has this note's number too.`;
      yield { path, line: 1, code: 'duplicate-name', message, fix: 'Give the newer of the two the next free number.' };
    }
  }
}

function* successionProblems(workspace: Workspace): Generator<Problem> {
  const { notebook } = workspace;
  const { names } = notebook;
  for (const { from, to } of notebook.circular) {
    yield {
      path: from.path,
      line: lineOfField(workspace.documentOf(from), 'supersedes', to.stem),
      code: 'supersession-cycle',
      message: `${names.of(from)} supersedes ${to === from ? 'itself' : `${names.of(to)}, which supersedes it in turn`}.`,
      fix: 'Only the newer note lists the older one.',
    };
  }
  for (const note of notebook.notes) {
    if (notebook.statusOf(note) !== 'superseded' || notebook.isSuperseded(note)) continue;
    yield {
      path: note.path,
      line: lineOfField(workspace.documentOf(note), 'status'),
      code: 'missing-successor',
      message: 'The status is superseded, but no note supersedes this one.',
      fix: `List [[${names.of(note)}]] in its successor's \`supersedes\`, or give it another status.`,
    };
  }
}

function deadAnchor(workspace: Workspace, note: Note, anchor: Anchor): Problem {
  const where = isContextFile(note.path) ? ' under this folder' : '';
  return {
    path: note.path,
    line: lineOfField(workspace.documentOf(note), 'anchors', anchor.written),
    code: 'dead-anchor',
    message: `The anchor ${anchor.written} matches no file${where}.`,
    fix:
      'symbol' in anchor
        ? 'Name the symbol as the code now has it, or remove the anchor.'
        : "Give the path where the code now lies, from the project's root, or remove the anchor.",
  };
}

function* citationProblems(notebook: Notebook, { citations }: CodeScan): Generator<Problem> {
  const { names, schema } = notebook;
  const spell = (name: string) => `lore:${name}`;
  for (const { path, line, target, inComment } of citations) {
    const isTyped = target.includes('/') && schema.named(target.slice(0, target.indexOf('/')));
    const found = names.find(target);
    const [note] = found;
    if (!note || found.length > 1) {
      const code = note ? 'ambiguous-citation' : 'broken-citation';
      if (inComment || isTyped) yield { path, line, code, ...misnamed(notebook, target, found, spell) };
    } else if (notebook.statusOf(note) === 'superseded') {
      const successors = notebook.inForce(note).flatMap((each) => (each === note ? [] : names.of(each)));
      const by = successors.length > 0 ? ` by ${successors.join(' and ')}` : '';
      const cite = successors.length > 0 ? `cite ${successors.map(spell).join(' or ')}` : 'remove the citation';
      const message = `${names.of(note)} is superseded${by}.`;
      yield { path, line, code: 'superseded-citation', message, fix: `See that this code still holds, then ${cite}.` };
    }
  }
}

function* effortProblems(workspace: Workspace, effort: Note): Generator<Problem> {
  const { names } = workspace.notebook;
  for (const { path, spec } of driftOf(workspace, effort)) {
    yield {
      path: effort.path,
      line: lineOfField(workspace.documentOf(effort), 'frozen', path),
      code: 'spec-changed',
      message: `${spec ? `${names.of(spec)} has changed` : `${path} has moved or gone`} since this effort froze it.`,
      fix: `Revise the tasks, then run \`lore freeze ${names.of(effort)}\`.`,
    };
  }
}

/** Everything that is wrong with the notes, and with the code's citations of them. */
export async function checkNotes(workspace: Workspace, options: ReadingOptions = {}): Promise<CheckReport> {
  const { notebook } = workspace;
  const files = await workspace.code.paths();
  const paths = new SortedPaths(files);
  // A retired note may outlive its code. One with a successor still hands its anchors on, but is not to be edited.
  const anchored = notebook.notes
    .filter((note) => !notebook.isRetired(note))
    .flatMap((note) => anchorsOf(note).map((anchor) => ({ note, anchor })));
  const symbols = anchored.flatMap(({ anchor }) => ('symbol' in anchor ? anchor : []));
  const scan = await scanCode(workspace, { ...options, symbols, firstUseOnly: true });
  const isLive = (anchor: Anchor) => ('symbol' in anchor ? scan.users.get(anchor)?.length : paths.some(anchor));

  const problems = [
    ...notebook.notes.flatMap((note) => [
      ...fieldProblems(workspace, note),
      ...(isEffort(note) && isOpen(workspace, note) ? effortProblems(workspace, note) : []),
    ]),
    ...(await linkProblems(workspace, paths, options)),
    ...duplicateNames(notebook),
    ...successionProblems(workspace),
    ...anchored.filter(({ anchor }) => !isLive(anchor)).map(({ note, anchor }) => deadAnchor(workspace, note, anchor)),
    ...citationProblems(notebook, scan),
  ].sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
  const citations = scan.citations.filter(({ target }) => notebook.names.resolve(target)).length;
  return { notes: notebook.notes.length, files: files.length, citations, problems };
}
