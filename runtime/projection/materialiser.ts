import type { Build } from '../../objects/kinds/build.ts';
import { type ArtifactEntry, standingOf } from '../../objects/kinds/tree.ts';
import type { Objects } from '../../objects/reader.ts';
import type { FileChange } from '../../objects/tree-diff.ts';
import type { CellChange } from '../tables/cells.ts';
import { type Pause, TableMaterialiser } from '../tables/table-materialiser.ts';
import {
  type IndexedDocument,
  type IndexedPassage,
  indexDocument,
  type PassageKey,
  termsOfLabel,
} from './indexed-document.ts';
import { invalidProjection, jsonIn, numberIn, optionalTextIn, textIn } from './rows.ts';
import type { ProjectionTable } from './schema.ts';
import type { Sql, SqlValue } from './sql.ts';

/**
 * Takes the rows of a materialisation, in order. An insert never meets a row with its ID, unless a transport repeats
 * it. A writer may hold rows back until `flush`, since the materialiser reads no row that it wrote before then.
 */
export interface RowWriter {
  /** `row` has the `COLUMNS` of its table. */
  insert(table: ProjectionTable, row: SqlValue[]): void;
  remove(table: ProjectionTable, id: number): void;
  /** `cellStatement` gives SQL for it. */
  changeCells(change: CellChange): void;
  flush(): Promise<void> | void;
}

export interface MaterialiserOptions {
  objects: Objects;
  sql: Sql;
  writer: RowWriter;
  prefix?: string;
}

interface HeldPassage {
  id: number;
  length: number;
}

interface HeldDocument {
  id: number;
  /** Equal passages may repeat within a document. */
  passages: Map<string, HeldPassage[]>;
}

/** The count in a build that each table must match. */
const COUNTED_AS = [
  ['documents', 'artifacts'],
  ['passages', 'chunks'],
] as const;

const keyOf = ({ chunk, headingPath, place }: PassageKey): string => `${chunk}${headingPath}${place}`;

const withoutExtension = (path: string): string => path.replace(/(?<=[^/])\.[^./]*$/, '');

/**
 * Turns changes to files into changes to rows. Give it each path at most once between flushes.
 * See lore:decision/0003.
 */
export class Materialiser {
  readonly #objects: Objects;
  readonly #sql: Sql;
  readonly #writer: RowWriter;
  readonly #prefix: string;
  readonly #tables: TableMaterialiser;
  /** Rows with a higher ID were written here. */
  readonly #lastIdFound: number;
  readonly #removed = { documents: 0, passages: 0 };
  #lastId: number;

  private constructor({ objects, sql, writer, prefix = '' }: MaterialiserOptions, lastId: number) {
    this.#objects = objects;
    this.#sql = sql;
    this.#writer = writer;
    this.#prefix = prefix;
    this.#tables = new TableMaterialiser({ objects, sql, writer, prefix });
    this.#lastIdFound = lastId;
    this.#lastId = lastId;
  }

  /** The tables of `schemaStatements` must exist, and nobody else may write them meanwhile. */
  static async open(options: MaterialiserOptions): Promise<Materialiser> {
    const last = (table: string) => `coalesce((SELECT max(id) FROM ${options.prefix ?? ''}${table}), 0)`;
    const [rows] = await options.sql.read([{ sql: `SELECT max(${last('documents')}, ${last('passages')}) AS id` }]);
    return new Materialiser(options, numberIn(rows?.[0], 'id'));
  }

  /** Adds a file that the projection does not hold, from an analysis made elsewhere. */
  add(path: string, entry: ArtifactEntry, document: IndexedDocument): void {
    this.#write(path, entry, document, new Map());
  }

  /** `before` must be what the projection holds. Passages that stay the same keep their rows. */
  async apply({ path, before, after }: FileChange): Promise<void> {
    const held = before && 'artifact' in before ? await this.#held(path) : undefined;
    if (held) this.#remove('documents', held.id);
    if (held) this.#tables.note(path, []);
    if (after && 'artifact' in after) {
      const kept = new Map<IndexedPassage, HeldPassage>();
      const document = await indexDocument(this.#objects, after.artifact, (passage) => {
        const same = held?.passages.get(keyOf(passage))?.pop();
        if (same) kept.set(passage, same);
        return same !== undefined;
      });
      this.#write(path, after, document, kept);
    }
    const unused = [...(held?.passages.values() ?? [])].flat().map(({ id }) => id);
    for (const id of unused.sort((a, b) => a - b)) this.#remove('passages', id);
  }

  /** Has `writeTables` bring the tables at `path` in line with these objects, though the file is not applied. */
  reviseTables(path: string, tables: string[]): void {
    this.#tables.note(path, tables);
  }

  /** Writes the tables of the files that were added and applied. Call it once, after them all. */
  writeTables(pause: Pause = () => {}): Promise<void> {
    return this.#tables.finish(pause);
  }

  /**
   * Writes what is left and flushes, then rejects unless the projection has as much of everything as `build`.
   * Given the `base` that it held when opened, only the new rows are counted, so the work follows the change.
   */
  async validate(build: Build, base?: Build): Promise<void> {
    await this.writeTables();
    await this.#writer.flush();
    await this.#tables.validate(build.counts);
    const scope = base ? `WHERE id > ${this.#lastIdFound}` : '';
    const count = (table: string) => `(SELECT count(*) FROM ${this.#prefix}${table} ${scope}) AS ${table}`;
    const [rows] = await this.#sql.read([{ sql: `SELECT ${count('documents')}, ${count('passages')}` }]);
    for (const [table, counted] of COUNTED_AS) {
      const expected = build.counts[counted];
      const found = numberIn(rows?.[0], table) + (base ? base.counts[counted] - this.#removed[table] : 0);
      if (found !== expected) throw invalidProjection(`it has ${found} ${table}, and its build has ${expected}`);
    }
  }

  async #held(path: string): Promise<HeldDocument> {
    const documents = `${this.#prefix}documents`;
    const [[document] = [], rows = []] = await this.#sql.read([
      { sql: `SELECT id, passage_lengths FROM ${documents} WHERE path = ?`, params: [path] },
      {
        sql: `SELECT p.* FROM ${documents} d, json_each(d.passage_ids) listed
          CROSS JOIN ${this.#prefix}passages p ON p.id = listed.value WHERE d.path = ? ORDER BY listed.key`,
        params: [path],
      },
    ]);
    if (!document) throw invalidProjection(`it lacks ${path}`);
    const lengths = jsonIn<number[]>(document, 'passage_lengths');
    if (lengths.length !== rows.length) throw invalidProjection(`it lacks passages of ${path}`);
    const passages = rows.map((row, index) => ({
      id: numberIn(row, 'id'),
      length: lengths[index] ?? 0,
      chunk: textIn(row, 'chunk'),
      headingPath: textIn(row, 'heading_path'),
      place: optionalTextIn(row, 'place'),
    }));
    return { id: numberIn(document, 'id'), passages: Map.groupBy(passages, keyOf) };
  }

  #remove(table: 'documents' | 'passages', id: number): void {
    this.#removed[table]++;
    this.#writer.remove(table, id);
    this.#writer.remove('terms', id);
  }

  #writePassage({ chunk, headingPath, place, text }: IndexedPassage): HeldPassage {
    if (!text) throw new TypeError(`Chunk ${chunk} was not analysed`);
    const id = ++this.#lastId;
    this.#writer.insert('passages', [id, chunk, headingPath, place]);
    this.#writer.insert('terms', [id, text.terms, text.heading, text.extras]);
    return { id, length: text.length };
  }

  #write(path: string, entry: ArtifactEntry, document: IndexedDocument, kept: Map<IndexedPassage, HeldPassage>): void {
    const passages = document.passages.map((passage) => kept.get(passage) ?? this.#writePassage(passage));
    if (document.tables.length > 0) this.#tables.note(path, document.tables);
    const { status, authority, supersedes } = standingOf(entry);
    const id = ++this.#lastId;
    this.#writer.insert('terms', [id, termsOfLabel(withoutExtension(path)), termsOfLabel(document.title ?? ''), '']);
    this.#writer.insert('documents', [
      id,
      path,
      document.artifact,
      document.title,
      document.mediaType,
      document.format,
      Number(document.verbatim),
      status,
      authority,
      JSON.stringify(supersedes),
      JSON.stringify(passages.map((passage) => passage.id)),
      JSON.stringify(passages.map((passage) => passage.length)),
      JSON.stringify(document.passages.map((passage) => passage.lines)),
      document.frontMatter,
    ]);
  }
}
