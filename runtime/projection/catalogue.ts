import type { Status } from '../../objects/kinds/tree.ts';
import { compareText } from '../../objects/names.ts';
import { jsonIn } from './rows.ts';
import type { SqlRow, Statement } from './sql.ts';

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
  /** In words. */
  length: number;
}

type Row = [
  id: number,
  path: string,
  title: string | null,
  mediaType: string,
  format: string,
  verbatim: number,
  status: Status,
  authority: number,
  supersedes: string[],
  passageIds: number[],
  passageLengths: number[],
  /** Null unless a model wrote the document. */
  origin: [sources: unknown] | null,
];

/** One JSON value for each document costs far less than a column for each field. */
export const catalogueStatement = (prefix: string, paths?: string[]): Statement => ({
  sql: `SELECT '[' || id || ',' || json_quote(path) || ',' || json_quote(title) || ',' || json_quote(media_type) || ','
    || json_quote(format) || ',' || verbatim || ',' || json_quote(status) || ',' || authority || ',' || supersedes || ','
    || passage_ids || ',' || passage_lengths || ','
    || CASE json_type(front_matter, '$.modelWritten') WHEN 'true'
       THEN json_array(json_extract(front_matter, '$.sources')) ELSE 'null' END
    || ']' AS document FROM ${prefix}documents
    ${paths ? 'WHERE path IN (SELECT value FROM json_each(?))' : ''} ORDER BY path`,
  ...(paths && { params: [JSON.stringify(paths)] }),
});

const rowsIn = (sqlRows: SqlRow[]): Row[] => sqlRows.map((row) => jsonIn<Row>(row, 'document'));

/** Where `path` stands, or would stand, among rows in the order of their paths. */
function placeOf(rows: Row[], path: string): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareText(rows[middle]?.[1] ?? '', path) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

function describe(row: Row, index: number, first: number, length: number, supersededBy: string[]) {
  const [id, path, title, mediaType, format, verbatim, status, authority, , passageIds, , origin] = row;
  const [end, modelWritten] = [first + passageIds.length, origin !== null];
  return {
    index,
    id,
    path,
    title,
    mediaType,
    format,
    verbatim: verbatim === 1,
    status,
    authority,
    supersededBy,
    modelWritten,
    first,
    end,
    length,
  } satisfies CataloguedDocument;
}

/**
 * The documents and passages of a build, held in memory. A passage is known by its number in the order of path and
 * position, which is the same in every projection of the build. Row IDs are not, and nothing may be ordered by them.
 */
export class Catalogue {
  readonly documents: CataloguedDocument[] = [];
  /** By passage. */
  readonly rowIds: Int32Array;
  readonly lengths: Int32Array;
  readonly documentIndexes: Int32Array;
  /** By row ID: the passage, or for a document's own row `~index`, which is negative. */
  readonly owners: Int32Array;
  readonly totalLength: number = 0;
  /** By model-written document: the documents that it names as its sources. */
  readonly writtenFrom = new Map<number, number[]>();
  readonly #rows: Row[];

  /** Takes the result of `catalogueStatement`. */
  static of(sqlRows: SqlRow[]): Catalogue {
    return new Catalogue(rowsIn(sqlRows));
  }

  private constructor(rows: Row[]) {
    this.#rows = rows;
    const count = rows.reduce((sum, row) => sum + row[9].length, 0);
    this.rowIds = new Int32Array(count);
    this.lengths = new Int32Array(count);
    this.documentIndexes = new Int32Array(count);
    // A document's row is written after its passages, so it has the higher ID.
    this.owners = new Int32Array(rows.reduce((last, row) => Math.max(last, row[0]), 0) + 1);

    const successors = new Map<string, string[]>();
    for (const row of rows) {
      for (const path of row[8]) successors.set(path, [...(successors.get(path) ?? []), row[1]]);
    }
    let end = 0;
    for (const row of rows) {
      const [index, first] = [this.documents.length, end];
      const { 0: id, 1: path, 9: ids, 10: lengths } = row;
      let length = 0;
      for (let at = 0; at < ids.length; at++, end++) {
        this.owners[ids[at] ?? 0] = end;
        this.rowIds[end] = ids[at] ?? 0;
        this.lengths[end] = lengths[at] ?? 0;
        this.documentIndexes[end] = index;
        length += lengths[at] ?? 0;
      }
      this.owners[id] = ~index;
      this.totalLength += length;
      this.documents.push(describe(row, index, first, length, successors.get(path) ?? []));
    }

    let indexes: Map<unknown, number> | undefined;
    for (const { index, modelWritten } of this.documents) {
      if (!modelWritten) continue;
      indexes ??= new Map(this.documents.map((document) => [document.path, document.index]));
      const sources = [rows[index]?.[11]?.[0]].flat();
      this.writtenFrom.set(
        index,
        sources.flatMap((path) => indexes?.get(path) ?? []),
      );
    }
  }

  /** The catalogue after a patch that wrote no document but those at `paths`, given the rows that they have now. */
  patched(paths: string[], sqlRows: SqlRow[]): Catalogue {
    const rows = this.#rows.slice();
    const present = new Map(rowsIn(sqlRows).map((row) => [row[1], row]));
    for (const path of paths) {
      const [at, row] = [placeOf(rows, path), present.get(path)];
      rows.splice(at, rows[at]?.[1] === path ? 1 : 0, ...(row ? [row] : []));
    }
    return new Catalogue(rows);
  }

  get passageCount(): number {
    return this.lengths.length;
  }

  documentOf(passage: number): CataloguedDocument {
    const document = this.documents[this.documentIndexes[passage] ?? -1];
    if (!document) throw new RangeError(`There is no passage ${passage}`);
    return document;
  }
}
