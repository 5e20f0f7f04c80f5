import type { Rule, Settings } from '../../objects/kinds/build.ts';
import type { JsonMap } from '../../objects/kinds/fields.ts';
import type { Status } from '../../objects/kinds/tree.ts';
import { compareText, joinPath } from '../../objects/names.ts';
import { mountsOf, ruleMatchers } from '../rule-match.ts';
import { LinkGraph } from './link-graph.ts';
import { Names } from './names.ts';
import { type Note, noteAt } from './note.ts';
import { isContextFile, NoteSchema } from './schema.ts';

export interface NoteFile {
  path: string;
  fields: JsonMap | undefined;
}

/** `from` supersedes `to`. */
interface Succession {
  from: Note;
  to: Note;
}

const DRAFT = new Set(['draft', 'proposed']);
const RETIRED = new Set(['archived', 'superseded', 'deprecated', 'rejected', 'abandoned']);
/** On a page without a type, `deprecated` may well describe its subject, and must not hide the page. */
const UNMISTAKABLE = new Set(['draft', 'archived', 'superseded']);

/** The status in a build that a note's own status stands for. */
export function declaredStatus({ type, status = '' }: Note): Status {
  if (!type && !UNMISTAKABLE.has(status)) return 'active';
  return DRAFT.has(status) ? 'draft' : RETIRED.has(status) ? 'archived' : 'active';
}

/** A set of notes with their names, and which of them are in force. The rules of `lore.yaml` win over the notes. */
export class Notebook {
  readonly schema: NoteSchema;
  /** In the order of their paths. */
  readonly notes: Note[];
  readonly names: Names;
  /** What takes effect. It has no cycle. */
  readonly successions: LinkGraph<Note>;
  /** Claims to supersede that are left out because they would close a cycle. */
  readonly circular: Succession[] = [];
  readonly #settings: Settings;
  readonly #rules = new Map<Note, Rule[]>();

  constructor(settings: Settings, files: NoteFile[]) {
    this.#settings = settings;
    this.schema = new NoteSchema(settings.notes);
    this.notes = files
      .map(({ path, fields }) => noteAt(this.schema, path, fields))
      .sort((a, b) => compareText(a.path, b.path));
    this.names = new Names(this.notes, this.schema.folder);
    const matchers = ruleMatchers(settings);
    for (const note of this.notes) {
      this.#rules.set(note, settings.rules?.filter((_, index) => matchers[index]?.(note.path)) ?? []);
    }
    this.successions = new LinkGraph(this.#withoutCycles());
  }

  /** The notes that one note's fields lead to. */
  linkedFrom(note: Note): { field: string; to: Note }[] {
    return note.links.flatMap(({ field, target }) => {
      const to = this.names.resolve(target, note.path);
      return to ? { field, to } : [];
    });
  }

  isSuperseded(note: Note): boolean {
    return this.successions.incoming(note).length > 0;
  }

  isRetired(note: Note): boolean {
    return this.isSuperseded(note) || this.#standing(note) === 'archived';
  }

  /** The note's own word, unless a successor or a rule overrides it. */
  statusOf(note: Note): string | undefined {
    if (this.isSuperseded(note)) return 'superseded';
    const standing = this.#standing(note);
    return standing === declaredStatus(note) ? note.status : standing;
  }

  /** The ends of the chains that supersede `note`, or else `note` itself. */
  inForce(note: Note): Note[] {
    return [...this.successions.reach(note, 'backward').keys()].filter((each) => !this.isSuperseded(each));
  }

  /** Every note in the chain of `note`, each before those that it supersedes. */
  history(note: Note): Note[] {
    const oldestFirst = new Set<Note>();
    const visit = (each: Note): void => {
      if (oldestFirst.has(each)) return;
      for (const { to } of this.successions.outgoing(each)) visit(to);
      oldestFirst.add(each);
    };
    const chain = this.successions.reach(note, 'both');
    for (const each of this.notes) if (chain.has(each)) visit(each);
    return [...oldestFirst].reverse();
  }

  #standing(note: Note): Status {
    return this.#rules.get(note)?.findLast((rule) => rule.status)?.status ?? declaredStatus(note);
  }

  #ruledSuccessions(from: Note): Succession[] {
    const rules = this.#rules.get(from) ?? [];
    const lastReplacing = rules.findLastIndex((rule) => rule.replace);
    return rules
      .slice(Math.max(0, lastReplacing))
      .flatMap((rule) => rule.supersedes ?? [])
      .flatMap((written) => {
        const paths = [...mountsOf(this.#settings, from.path), ''].map((mount) => joinPath(mount, written));
        const to = paths.map((path) => this.names.at(path)).find(Boolean);
        return to && to !== from ? { from, to } : [];
      });
  }

  /** A proposal, or a note that was turned down, replaces only a note that says it is superseded. */
  #declaredSuccessions(from: Note): Succession[] {
    if (isContextFile(from.path) || this.#rules.get(from)?.some((rule) => rule.replace)) return [];
    if (from.fields.supersedes === undefined) return [];
    const isAdopted = this.#standing(from) !== 'draft' && from.status !== 'rejected' && from.status !== 'abandoned';
    return this.linkedFrom(from)
      .filter(({ field, to }) => field === 'supersedes' && (isAdopted || to.status === 'superseded'))
      .map(({ to }) => ({ from, to }));
  }

  /** Rules come first, and then the later notes, whose claims are the likelier to be meant. */
  #withoutCycles(): Succession[] {
    const claims = [
      ...this.notes.flatMap((note) => this.#ruledSuccessions(note)),
      ...this.notes.toReversed().flatMap((note) => this.#declaredSuccessions(note)),
    ];
    const older = new Map<Note, Set<Note>>();
    return claims.filter(({ from, to }) => {
      const reached = new Set([to]);
      for (const note of reached) for (const next of older.get(note) ?? []) reached.add(next);
      if (reached.has(from)) this.circular.push({ from, to });
      if (reached.has(from) || older.get(from)?.has(to)) return false;
      older.set(from, (older.get(from) ?? new Set<Note>()).add(to));
      return true;
    });
  }
}
