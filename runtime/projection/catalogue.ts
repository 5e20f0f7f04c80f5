import type { Status } from '../../objects/kinds/tree.ts';
import { compareText } from '../../objects/names.ts';
import { type CatalogueColumns, columnsOf, type Piece } from './catalogue-columns.ts';
import { jsonIn } from './rows.ts';
import type { SqlRow } from './sql.ts';

export interface CataloguedDocument {
  /** Its place in the order of paths. */
  index: number;
  id: number;
  path: string;
  title: string | null;
  mediaType: string;
  format: string;
  verbatim: boolean;
  status: Status;
  authority: number;
  supersededBy: string[];
  modelWritten: boolean;
  /** Its passages are those from `first` up to `end`. */
  first: number;
  end: number;
}

type Facts = [
  path: string,
  title: string | null,
  mediaType: string,
  format: string,
  verbatim: number,
  status: Status,
  authority: number,
  supersedes: string[],
  /** Null unless a model wrote the document. */
  origin: [sources: unknown] | null,
];

const factsIn = (row: SqlRow): Facts => jsonIn<Facts>(row, 'facts');

/**
 * The documents and passages of a build, held in memory. A passage is known by its number in the order of path and
 * position, which is the same in every projection of the build. Row IDs are not, and nothing may be ordered by them.
 * A document is described only when asked for, so a search need not touch them all.
 */
export class Catalogue {
  readonly columns: CatalogueColumns;
  /** The documents whose rank a rule bears on, with those that a model wrote. */
  readonly ruled: CataloguedDocument[];
  /** By model-written document: the documents that it names as its sources. */
  readonly writtenFrom = new Map<number, number[]>();
  readonly #successors = new Map<string, string[]>();
  readonly #described = new Map<number, CataloguedDocument>();
  #documents: CataloguedDocument[] | undefined;

  /** Takes the result of `catalogueStatement`. */
  static of(rows: SqlRow[]): Catalogue {
    return new Catalogue(columnsOf(rows.map((row) => ({ row }))));
  }

  constructor(columns: CatalogueColumns) {
    this.columns = columns;
    const ruled = new Set<number>();
    const indexesOf = (paths: unknown[]) =>
      paths.flatMap((path) => (typeof path === 'string' ? (this.#indexOf(path) ?? []) : []));
    for (let index = columns.ruled.indexOf(1); index >= 0; index = columns.ruled.indexOf(1, index + 1)) {
      const { 0: path, 7: supersedes, 8: origin } = this.#facts(index);
      for (const older of supersedes) this.#successors.set(older, [...(this.#successors.get(older) ?? []), path]);
      for (const concerned of [index, ...indexesOf(supersedes)]) ruled.add(concerned);
      if (origin) this.writtenFrom.set(index, indexesOf(origin.flat()));
    }
    this.ruled = [...ruled].map((index) => this.document(index));
  }

  /** The catalogue after a patch that wrote no document but those at `paths`, given the rows that they have now. */
  patched(paths: string[], rows: SqlRow[]): Catalogue {
    if (paths.length === 0) return this;
    const present = new Map(rows.map((row) => [factsIn(row)[0], row]));
    const pieces: Piece[] = [];
    let start = 0;
    for (const path of paths.toSorted(compareText)) {
      const [end, row] = [this.#placeOf(path), present.get(path)];
      pieces.push({ from: this.columns, start, end }, ...(row ? [{ row }] : []));
      start = this.#indexOf(path) === undefined ? end : end + 1;
    }
    return new Catalogue(columnsOf([...pieces, { from: this.columns, start, end: this.documentCount }]));
  }

  get documentCount(): number {
    return this.columns.facts.length;
  }

  get passageCount(): number {
    return this.columns.lengths.length;
  }

  get documents(): CataloguedDocument[] {
    this.#documents ??= this.columns.facts.map((_, index) => this.document(index));
    return this.#documents;
  }

  document(index: number): CataloguedDocument {
    const document = this.#described.get(index) ?? this.#describe(index);
    this.#described.set(index, document);
    return document;
  }

  documentAt(path: string): CataloguedDocument | undefined {
    const index = this.#indexOf(path);
    return index === undefined ? undefined : this.document(index);
  }

  documentOf(passage: number): CataloguedDocument {
    return this.document(this.columns.documentIndexes[passage] ?? -1);
  }

  #facts(index: number): Facts {
    const facts = this.columns.facts[index];
    if (facts === undefined) throw new RangeError(`There is no document ${index}`);
    return factsIn({ facts });
  }

  #describe(index: number): CataloguedDocument {
    const [path, title, mediaType, format, verbatim, status, authority, , origin] = this.#facts(index);
    const { documentIds, firsts } = this.columns;
    return {
      index,
      id: documentIds[index] ?? 0,
      path,
      title,
      mediaType,
      format,
      verbatim: verbatim === 1,
      status,
      authority,
      supersededBy: this.#successors.get(path) ?? [],
      modelWritten: origin !== null,
      first: firsts[index] ?? 0,
      end: firsts[index + 1] ?? 0,
    };
  }

  /** Where `path` stands, or would stand. */
  #placeOf(path: string): number {
    let [low, high] = [0, this.documentCount];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareText(this.#facts(middle)[0], path) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #indexOf(path: string): number | undefined {
    const place = this.#placeOf(path);
    return place < this.documentCount && this.#facts(place)[0] === path ? place : undefined;
  }
}
