import { estimateTokens } from '../../runtime/context/tokens.ts';
import { citationsIn } from '../../runtime/notes/citations.ts';
import { type GovernedFile, governingNotes, type Reason } from '../../runtime/notes/governing.ts';
import { contextPathsAbove } from '../../runtime/notes/schema.ts';
import { someOf } from '../command/wording.ts';
import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import type { WorkingTree } from './working-tree.ts';
import type { Code, NoteCard, Workspace } from './workspace.ts';

export interface ContextNote extends NoteCard {
  reasons: Reason[];
  replaces: NoteCard[];
  /** Only when asked for. */
  body?: string;
}

export async function readGoverned(code: Code, paths: string[]): Promise<GovernedFile[]> {
  const files: GovernedFile[] = [];
  for (const path of paths) {
    const bytes = await code.read(path);
    files.push({ path, text: bytes && normaliseText(bytes.toString()) });
  }
  return files;
}

/** Enough of the working tree to tell what governs `files`. It is walked only for a name that may lie elsewhere. */
export async function workspaceAround(tree: WorkingTree, files: GovernedFile[]): Promise<Workspace> {
  const near = await tree.workspace(files.flatMap(({ path }) => contextPathsAbove(path)));
  const { names } = near.notebook;
  const isUnknown = (target: string, from?: string) => names.find(target, from).length === 0;
  const needsMore =
    files.some(({ path, text = '' }) => citationsIn(path, text).some(({ target }) => isUnknown(target))) ||
    governingNotes(near.notebook, files).some(({ note }) =>
      note.links.some(({ target }) => isUnknown(target, note.path)),
    );
  return needsMore ? tree.workspace() : near;
}

/** The notes that govern `files`, most relevant first. A note is summed up only when it is asked for. */
export function notesFor(workspace: Workspace, files: GovernedFile[], { withBodies = false } = {}) {
  const governing = governingNotes(workspace.notebook, files);
  const notes = governing.values().map(
    ({ note, reasons, replaces }): ContextNote => ({
      ...workspace.cardOf(note),
      reasons,
      replaces: replaces.map((old) => workspace.cardOf(old)),
      ...(withBodies && { body: workspace.documentOf(note).body.trim() }),
    }),
  );
  return { total: governing.length, notes };
}

/** A sentence for each thing that may keep a governing note from being listed. */
export function blindSpots(workspace: Workspace, files: GovernedFile[]): string[] {
  const { notes, names, schema } = workspace.notebook;
  const unread = notes.filter((note) => workspace.documentOf(note).fault).map(({ path }) => path);
  const unclear = files
    .filter(({ path }) => !schema.isNote(path))
    .flatMap(({ path, text = '' }) => citationsIn(path, text))
    .filter(({ target, inComment }) => inComment && !names.resolve(target))
    .map(({ target }) => `lore:${target}`);
  return [
    ...(unread.length > 0 ? [`The anchors and status of ${someOf(unread)} cannot be read.`] : []),
    ...(unclear.length > 0 ? [`No single note answers to ${someOf([...new Set(unclear)])}.`] : []),
  ];
}

/** The leading `items` whose text comes to no more than `room` tokens. None is skipped for a smaller one after it. */
export function leadingWithin<Item>(items: Iterable<Item>, room: number, textOf: (item: Item) => string): Item[] {
  const taken: Item[] = [];
  let left = room;
  for (const item of items) {
    left -= estimateTokens(textOf(item));
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}
