import { isWithin } from '../../objects/names.ts';
import { anchorsOf, findWord } from './anchors.ts';
import { citationsIn } from './citations.ts';
import type { Note } from './note.ts';
import type { Notebook } from './notebook.ts';
import { lineCounter } from './prose.ts';
import { contextPathsAbove } from './schema.ts';

/** The ways in which a note reaches a file, strongest first. */
const MATCH_KINDS = ['citation', 'symbol', 'path', 'context', 'link'] as const;

export interface Reason {
  kind: (typeof MATCH_KINDS)[number];
  /** The file that was asked about. */
  file: string;
  message: string;
}

export interface GovernedFile {
  path: string;
  /** Without it, as for a file that is yet to be written, only the path can match. */
  text?: string | undefined;
}

export interface Governing {
  note: Note;
  /** Strongest first. */
  reasons: Reason[];
  /** The notes that this one supersedes directly. */
  replaces: Note[];
}

interface Match extends Reason {
  note: Note;
  /** Orders the matches of one kind, lowest first. */
  rank: number;
}

function* directMatches({ notes, names, schema }: Notebook, { path: file, text = '' }: GovernedFile): Generator<Match> {
  // A note speaks of code and of other notes without being bound by them.
  const code = schema.isNote(file) ? '' : text;
  for (const { target, line } of citationsIn(file, code)) {
    const note = names.resolve(target);
    if (note) yield { note, file, kind: 'citation', rank: 0, message: `cited at ${file}:${line}` };
  }
  for (const note of notes) {
    for (const anchor of anchorsOf(note)) {
      if ('symbol' in anchor) {
        const at = isWithin(file, anchor.scope) ? findWord(code, anchor.symbol) : -1;
        if (at < 0) continue;
        const message = `anchor ${anchor.written} is used at ${file}:${lineCounter(code)(at)}`;
        yield { note, file, kind: 'symbol', rank: 0, message };
      } else if (anchor.matches(file)) {
        const message = `anchor ${anchor.written} covers ${file || '.'}`;
        yield { note, file, kind: 'path', rank: -anchor.specificity, message };
      }
    }
  }
  for (const path of contextPathsAbove(file)) {
    const note = names.at(path);
    const rank = -path.split('/').length;
    if (note && path !== file) yield { note, file, kind: 'context', rank, message: `CONTEXT.md above ${file || '.'}` };
  }
}

/** Hands a match on to the notes in force. A retired note with no successor is kept only if code cites it. */
function inForce(notebook: Notebook, match: Match): Match[] {
  const via = `, through superseded ${notebook.names.of(match.note)}`;
  return notebook
    .inForce(match.note)
    .filter((note) => match.kind === 'citation' || !notebook.isRetired(note))
    .map((note) => (note === match.note ? match : { ...match, note, message: match.message + via }));
}

/** The notes that govern `files`, most relevant first. */
export function governingNotes(notebook: Notebook, files: GovernedFile[]): Governing[] {
  const direct = files
    .flatMap((file) => [...directMatches(notebook, file)])
    .flatMap((match) => inForce(notebook, match))
    .sort((a, b) => MATCH_KINDS.indexOf(a.kind) - MATCH_KINDS.indexOf(b.kind) || a.rank - b.rank);

  const found = Map.groupBy(direct, (match) => match.note);
  const linked = [...found].flatMap(([from, [first]]) =>
    notebook
      .linkedFrom(from)
      .filter(({ field }) => field !== 'supersedes')
      .flatMap(({ field, to }) => {
        const message = `linked from ${notebook.names.of(from)} (${field})`;
        return inForce(notebook, { note: to, file: first?.file ?? '', kind: 'link', rank: 0, message });
      })
      .filter(({ note }) => note !== from),
  );

  return [...Map.groupBy([...direct, ...linked], (match) => match.note)].map(([note, matches]) => ({
    note,
    reasons: [...new Map(matches.map(({ kind, file, message }) => [message, { kind, file, message }])).values()],
    replaces: notebook.successions.outgoing(note).map(({ to }) => to),
  }));
}
