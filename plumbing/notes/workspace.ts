import type { Settings } from '../../objects/kinds/build.ts';
import { openingOf } from '../../runtime/notes/body.ts';
import { LinkGraph } from '../../runtime/notes/link-graph.ts';
import { type Note, textOf } from '../../runtime/notes/note.ts';
import { Notebook } from '../../runtime/notes/notebook.ts';
import { wikiLinks } from '../../runtime/notes/wiki-links.ts';
import { oneLine } from '../../runtime/one-line.ts';
import type { Task } from '../task.ts';
import { lineOfField, type NoteDocument } from './document.ts';
import type { Clearance } from './ripgrep.ts';

/** The files that notes may govern. */
export interface Code {
  /** Every file, notes too. */
  paths(): Promise<string[]>;
  /** UTF-8, or nothing for what is absent or not text. The bytes hold only until the next call. */
  read(path: string): Buffer | undefined | Promise<Buffer | undefined>;
  /** What is already known, or about to be, of the files that a search need not read. */
  clearance?: Promise<Clearance> | undefined;
}

/** The paths of the wiki's articles that a link in the file at `from` could mean. */
export type ArticleFinder = (target: string, from: string) => string[];

export interface ReadingOptions extends Task {
  /** Called only if some link means no note. */
  openArticles?(): Promise<ArticleFinder>;
}

export interface PlacedLink {
  from: Note;
  target: string;
  line: number;
  /** Nothing for a link in the body. */
  field?: string;
}

/** How a note appears in every result. */
export interface NoteCard {
  name: string;
  title: string;
  type: string;
  status: string | null;
  path: string;
  summary: string;
}

/** Notes with their text and the code around them, from the working tree or from a build. */
export class Workspace {
  readonly settings: Settings;
  readonly notebook: Notebook;
  readonly code: Code;
  /** Nothing for the working tree. */
  readonly buildId: string | undefined;
  readonly #documents: Map<string, NoteDocument>;

  constructor(settings: Settings, documents: NoteDocument[], code: Code, buildId?: string) {
    this.buildId = buildId;
    this.settings = settings;
    this.notebook = new Notebook(settings, documents);
    this.code = code;
    this.#documents = new Map(documents.map((document) => [document.path, document]));
  }

  documentOf(note: Note): NoteDocument {
    const document = this.#documents.get(note.path);
    if (!document) throw new TypeError(`${note.path} is not of this workspace`);
    return document;
  }

  cardOf(note: Note): NoteCard {
    const { body, markup } = this.documentOf(note);
    const opening = openingOf(body, markup, note.type?.summary ?? 'Summary');
    return {
      name: this.notebook.names.of(note),
      title: oneLine(textOf(note.fields.title) ?? opening.title ?? note.stem),
      type: note.kind,
      status: this.notebook.statusOf(note) ?? null,
      path: note.path,
      summary: oneLine(textOf(note.fields.summary) ?? opening.summary),
    };
  }

  /** Field links first, then those of the body. */
  linksOf(from: Note): PlacedLink[] {
    const document = this.documentOf(from);
    const { body, markup, head } = document;
    return [
      ...from.links.map(({ field, target }) => ({ from, field, target, line: lineOfField(document, field, target) })),
      ...wikiLinks(body, markup).map(({ target, line }) => ({ from, target, line: head.length + line })),
    ];
  }

  /** Every link that means exactly one note. */
  linkGraph(): LinkGraph<Note, PlacedLink & { to: Note }> {
    const { notes, names } = this.notebook;
    return new LinkGraph(
      notes
        .flatMap((note) => this.linksOf(note))
        .flatMap((link) => {
          const to = names.resolve(link.target, link.from.path);
          return to ? { ...link, to } : [];
        }),
    );
  }
}
