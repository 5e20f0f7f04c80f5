import { LoreError } from '../../objects/errors.ts';
import { isWithin, joinPath, normalisePath } from '../../objects/names.ts';
import type { Note } from './note.ts';
import { fold, folderOf, isContextFile, NOTE_EXTENSION } from './schema.ts';

const LEAST_LIKENESS = 0.5;

/** `0002`, `2` and `decision/02` lose their leading zeros. */
const keyOf = (name: string): string => fold(name).replace(/(?<=^|^[^/]+\/)0+(?=\d+$)/, '');

const fullName = (note: Note): string => (isContextFile(note.path) ? note.path : `${fold(note.kind)}/${note.stem}`);

/** Where `relative` leads from the file at `from`. A path that leaves the project keeps its `..`. */
export function pathFrom(from: string, relative: string): string {
  const steps: string[] = [];
  for (const step of normalisePath(joinPath(folderOf(from), relative)).split('/')) {
    if (step === '..' && (steps.at(-1) ?? '..') !== '..') steps.pop();
    else steps.push(step);
  }
  return steps.join('/');
}

/** Finds notes by name. A path wins over a typed name, and that over a file name, number or alias. */
export class Names {
  readonly #byPath = new Map<string, Note>();
  readonly #typed = new Map<string, Note[]>();
  readonly #bare = new Map<string, Note[]>();

  /** `folder` is the notes folder: paths within it name notes too. */
  constructor(notes: Note[], folder: string) {
    for (const note of notes) {
      const { path, kind, stem, number, aliases } = note;
      const within = folder !== '' && isWithin(path, folder) ? [path.slice(folder.length + 1)] : [];
      const files = [path, ...within, path.slice(path.lastIndexOf('/') + 1)];
      const own = number === undefined ? [stem] : [stem, String(number)];
      const typed = isContextFile(path) ? [] : own.map((name) => `${kind}/${name}`);
      this.#byPath.set(path, note);
      listUnder(this.#typed, typed, note);
      listUnder(
        this.#bare,
        [...files, ...files.map((name) => name.replace(NOTE_EXTENSION, '')), ...own, ...aliases],
        note,
      );
    }
  }

  at(path: string): Note | undefined {
    return this.#byPath.get(path);
  }

  /** Every note that `target` could mean. `from` is the path that a `file:` link starts at. */
  find(target: string, from = ''): Note[] {
    const isRelative = target.startsWith('file:');
    const exact = this.#byPath.get(isRelative ? pathFrom(from, target.slice('file:'.length)) : target);
    if (exact || isRelative) return exact ? [exact] : [];
    const key = keyOf(target);
    return this.#typed.get(key) ?? this.#bare.get(key) ?? [];
  }

  /** The note that `target` means, if it means exactly one. */
  resolve(target: string, from?: string): Note | undefined {
    const found = this.find(target, from);
    return found.length === 1 ? found[0] : undefined;
  }

  /** The name to write for a note: its type and file name, or its path if another note shares those. */
  of(note: Note): string {
    const name = fullName(note);
    return this.resolve(name) === note ? name : note.path;
  }

  /** For a name that a person typed. `among` settles an ambiguous one, if it can. */
  require(typed: string, among?: (note: Note) => boolean): Note {
    const target = normalisePath(typed.replace(/^lore:|^\[\[|\]\]$/g, '').replaceAll('\\', '/'));
    const found = this.find(target);
    const preferred = among && found.length > 1 ? found.filter(among) : found;
    if (preferred.length === 1 && preferred[0]) return preferred[0];
    if (found.length === 0) {
      const near = this.nearest(target);
      const step = near ? `Did you mean ${near}?` : 'Run `lore show` to list the notes.';
      throw new LoreError('LORE_E_NOT_FOUND', `No note is named '${typed}'.`, step);
    }
    const candidates = found.map((note) => `  ${this.of(note)}  ${note.path}`).sort();
    const message = [`'${typed}' matches ${found.length} notes:`, ...candidates].join('\n');
    throw new LoreError('LORE_E_AMBIGUOUS_NAME', message, 'Use one of these names.');
  }

  /** The name of the note that a mistyped or outdated `target` most likely means. */
  nearest(target: string): string | undefined {
    const wanted = pairsOf(target.slice(target.lastIndexOf('/') + 1).replace(NOTE_EXTENSION, ''));
    let best: { note: Note; likeness: number } | undefined;
    for (const note of this.#byPath.values()) {
      const pairs = pairsOf(note.stem);
      const shared = [...wanted].filter((pair) => pairs.has(pair)).length;
      const likeness = (2 * shared) / (wanted.size + pairs.size);
      if (likeness > (best?.likeness ?? LEAST_LIKENESS)) best = { note, likeness };
    }
    return best && this.of(best.note);
  }
}

function pairsOf(name: string): Set<string> {
  const padded = ` ${fold(name)} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

function listUnder(index: Map<string, Note[]>, names: string[], note: Note): void {
  for (const name of names) {
    const key = keyOf(name);
    const notes = index.get(key);
    if (!notes) index.set(key, [note]);
    else if (notes.at(-1) !== note) notes.push(note);
  }
}
