import type { FieldRule, NoteSettings } from '../../objects/kinds/note-settings.ts';
import { baseName, isWithin, joinPath, normalisePath } from '../../objects/names.ts';
import { patternMatcher } from '../rule-match.ts';

const CONTEXT_FILE = 'CONTEXT.md';
export const NOTE_EXTENSION = /\.(?:md|markdown|mdx|org)$/i;

export interface NoteType {
  name: string;
  /** From the project's root. */
  home: string;
  numbered: boolean;
  summary: string;
  fields: Record<string, FieldRule>;
}

const DEFAULT_TYPES: Record<string, Omit<NoteType, 'name'>> = {
  Decision: {
    home: 'decisions',
    numbered: true,
    summary: 'Decision',
    fields: {
      status: { values: ['proposed', 'draft', 'accepted', 'rejected', 'deprecated', 'superseded'] },
      spec: { kind: 'link', to: 'Spec' },
    },
  },
  Spec: {
    home: 'specs',
    numbered: false,
    summary: 'Summary',
    fields: { status: { values: ['draft', 'proposed', 'accepted', 'rejected', 'deprecated', 'superseded'] } },
  },
  Effort: {
    home: 'efforts',
    numbered: false,
    summary: 'Goal',
    fields: {
      status: { values: ['planned', 'active', 'blocked', 'done', 'abandoned', 'superseded'] },
      specs: { kind: 'links', to: 'Spec' },
      frozen: { kind: 'map' },
    },
  },
};

/** Names of notes and of types compare without case. */
export const fold = (name: string): string => name.normalize('NFC').toLowerCase();

export const isContextFile = (path: string): boolean => baseName(path) === CONTEXT_FILE;

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** The paths at which a `CONTEXT.md` would apply to `path`, nearest first. `path` may itself be a folder. */
export const contextPathsAbove = (path: string): string[] =>
  path === '' ? [CONTEXT_FILE] : [joinPath(path, CONTEXT_FILE), ...contextPathsAbove(folderOf(path))];

/** Which files are notes, and of which types. */
export class NoteSchema {
  readonly folder: string;
  readonly types: NoteType[];
  /** Neither notes nor code. */
  readonly excludes: (path: string) => boolean;

  constructor({ folder = 'docs', exclude = [], types = {} }: NoteSettings = {}) {
    this.folder = folder;
    this.excludes = patternMatcher(exclude);
    const declared = new Map(Object.entries(types).map(([name, type]) => [fold(name), type]));
    const names = new Map([...Object.keys(types), ...Object.keys(DEFAULT_TYPES)].map((name) => [fold(name), name]));
    this.types = [...names].flatMap(([folded, name]) => {
      const own = declared.get(folded) ?? {};
      if (own === false) return [];
      const base = Object.hasOwn(DEFAULT_TYPES, name) ? DEFAULT_TYPES[name] : undefined;
      const home = normalisePath(own.home ?? base?.home ?? `${folded}s`);
      return {
        name,
        home: isWithin(home, folder) ? home : normalisePath(joinPath(folder, home)),
        numbered: own.numbered ?? base?.numbered ?? false,
        summary: own.summary ?? base?.summary ?? 'Summary',
        fields: { ...base?.fields, ...own.fields },
      };
    });
  }

  isNote(path: string): boolean {
    return (isContextFile(path) || (isWithin(path, this.folder) && NOTE_EXTENSION.test(path))) && !this.excludes(path);
  }

  named(name: string): NoteType | undefined {
    return this.types.find((type) => fold(type.name) === fold(name));
  }

  /** The type with the innermost home that holds `path`. */
  atHome(path: string): NoteType | undefined {
    return this.types.filter(({ home }) => isWithin(path, home)).sort((a, b) => b.home.length - a.home.length)[0];
  }
}
