import type { JsonMap } from '../../objects/kinds/fields.ts';
import type { Place } from '../../objects/kinds/node.ts';
import { Link } from '../../objects/link.ts';
import { RecentCache } from '../../objects/recent-cache.ts';
import { Catalogue, type CataloguedDocument } from './catalogue.ts';
import { catalogueStatement } from './catalogue-columns.ts';
import { invalidProjection, jsonIn, numberIn, SlotMoved, textIn } from './rows.ts';
import type { Sql, SqlRow, Statement } from './sql.ts';

/**
 * Where a term stands, rising. Each is `row ID * ROW + column * COLUMN + offset`, so neighbours differ by one.
 * In a document's own row, the heading is its title and the body is its path.
 */
export type Instances = readonly number[];
export const COLUMN = 2 ** 14;
export const COLUMNS_PER_ROW = 4;
export const ROW = COLUMNS_PER_ROW * COLUMN;
export const [BODY, HEADING, EXTRAS] = [0, 1, 2];

export interface PassageAt {
  passage: number;
  document: CataloguedDocument;
  chunk: Link<'chunk'>;
  headingPath: string[];
  place: Place | undefined;
  line: number;
}

const CACHED_INSTANCES = 1_000_000;
const CACHED_COUNTS = 20_000;

const stateStatement = (prefix: string): Statement => ({ sql: `SELECT build, stamp FROM ${prefix}state` });

/**
 * Reads one materialisation of one build. Keep it between requests, since it caches. Once the slot has been written
 * again, whatever needs SQL rejects with `SlotMoved`, so no answer mixes two states.
 */
export class SearchIndex {
  readonly catalogue: Catalogue;
  readonly stamp: string;
  readonly #sql: Sql;
  readonly prefix: string;
  readonly #counts = new RecentCache<string, number>(CACHED_COUNTS);
  readonly #instances = new RecentCache<string, Instances>(CACHED_INSTANCES);
  #frontMatter: Map<string, JsonMap> | undefined;

  private constructor(sql: Sql, prefix: string, stamp: string, catalogue: Catalogue) {
    this.#sql = sql;
    this.prefix = prefix;
    this.stamp = stamp;
    this.catalogue = catalogue;
  }

  /** Rejects with `SlotMoved` unless the slot holds `build`. */
  static async open(sql: Sql, build: Link<'build'>, prefix = ''): Promise<SearchIndex> {
    const [[state] = [], documents = []] = await sql.read([stateStatement(prefix), catalogueStatement(prefix)]);
    if (state?.build !== build.id) throw new SlotMoved();
    return new SearchIndex(sql, prefix, textIn(state, 'stamp'), Catalogue.of(documents));
  }

  /**
   * The index of a slot that `earlier` describes but for the documents at `paths`, of which it reads no others.
   * Rejects with `SlotMoved` unless that slot has `stamp`.
   */
  static async afterPatch(sql: Sql, stamp: string, earlier: Catalogue, paths: string[]): Promise<SearchIndex> {
    const changed = paths.length > 0 ? [catalogueStatement('', paths)] : [];
    const [[state] = [], documents = []] = await sql.read([stateStatement(''), ...changed]);
    if (state?.stamp !== stamp) throw new SlotMoved();
    return new SearchIndex(sql, '', stamp, earlier.patched(paths, documents));
  }

  /** Rejects with `SlotMoved` if the slot has been written since the index was opened. */
  async confirm(): Promise<void> {
    await this.read([{ sql: 'SELECT 1' }]);
  }

  async read(statements: Statement[]): Promise<SqlRow[][]> {
    if (statements.length === 0) return [];
    const [[state] = [], ...results] = await this.#sql.read([stateStatement(this.prefix), ...statements]);
    if (state?.stamp !== this.stamp) throw new SlotMoved();
    return results;
  }

  /** How many instances each term has. A term that is nowhere has 0. */
  async counts(terms: string[]): Promise<Map<string, number>> {
    const counts = new Map(terms.map((term) => [term, this.#counts.get(term) ?? -1]));
    const unknown = [...counts.keys()].filter((term) => counts.get(term) === -1);
    if (unknown.length === 0) return counts;
    const sql = `SELECT term, cnt FROM json_each(?) asked CROSS JOIN ${this.prefix}term_counts ON term = asked.value`;
    const [rows = []] = await this.read([{ sql, params: [JSON.stringify(unknown)] }]);
    const found = new Map(rows.map((row) => [textIn(row, 'term'), numberIn(row, 'cnt')]));
    for (const term of unknown) {
      counts.set(term, found.get(term) ?? 0);
      this.#counts.set(term, found.get(term) ?? 0);
    }
    return counts;
  }

  /** The terms that begin with `start` and have about `length` characters, with their counts. */
  async termsLike(start: string, length: number, slack: number): Promise<Map<string, number>> {
    const sql = `SELECT term, cnt FROM ${this.prefix}term_counts
      WHERE term >= ? AND term < ? AND abs(length(term) - ?) <= CAST(? AS INTEGER)`;
    const [rows = []] = await this.read([{ sql, params: [start, `${start}\u{10ffff}`, length, slack] }]);
    return new Map(rows.map((row) => [textIn(row, 'term'), numberIn(row, 'cnt')]));
  }

  /**
   * Every instance of each of `terms`, and one instance for each row that holds a sequence in `phrases`, whose
   * terms are separated by spaces. The second costs less for what is very common, but tells neither how often nor where.
   */
  async instances(terms: string[], phrases: string[] = []): Promise<{ terms: Instances[]; phrases: Instances[] }> {
    const table = `${this.prefix}terms`;
    const ofTerm = `SELECT json_group_array(doc * ${ROW} + (offset & ${COLUMN - 1})
      + CASE col WHEN 'body' THEN ${BODY * COLUMN} WHEN 'heading' THEN ${HEADING * COLUMN} ELSE ${EXTRAS * COLUMN} END) AS found
      FROM ${this.prefix}term_instances WHERE term = ?`;
    const ofPhrase = `SELECT json_group_array(rowid * ${ROW} + ${BODY * COLUMN}) AS found
      FROM ${table} WHERE ${table} MATCH ?`;
    const keys = [...terms, ...phrases.map((phrase) => `"${phrase}"`)];
    const known = new Map(keys.map((key) => [key, this.#instances.get(key)]));
    const unknown = [...known.keys()].filter((key) => !known.get(key));
    const results = await this.read(
      unknown.map((key) => ({ sql: key.startsWith('"') ? ofPhrase : ofTerm, params: [key] })),
    );
    for (const [index, key] of unknown.entries()) {
      const found = jsonIn<number[]>(results[index]?.[0], 'found');
      known.set(key, found);
      this.#instances.set(key, found, found.length + 50);
    }
    const all = keys.map((key) => known.get(key) ?? []);
    return { terms: all.slice(0, terms.length), phrases: all.slice(terms.length) };
  }

  /** Where each of these passages stands, in the order asked. */
  async passages(passages: number[]): Promise<PassageAt[]> {
    if (passages.length === 0) return [];
    const { catalogue } = this;
    const select = (columns: string, table: string, ids: unknown[]): Statement => ({
      sql: `SELECT found.id, ${columns} FROM json_each(?) asked
        CROSS JOIN ${this.prefix}${table} found ON found.id = asked.value`,
      params: [JSON.stringify([...new Set(ids)])],
    });
    const [passageRows = [], documentRows = []] = await this.read([
      select(
        'chunk, heading_path, place',
        'passages',
        passages.map((passage) => catalogue.columns.rowIds[passage]),
      ),
      select(
        'passage_lines',
        'documents',
        passages.map((passage) => catalogue.documentOf(passage).id),
      ),
    ]);
    const rows = new Map(passageRows.map((row) => [row.id, row]));
    const lines = new Map(documentRows.map((row) => [row.id, jsonIn<number[]>(row, 'passage_lines')]));
    return passages.map((passage) => {
      const document = catalogue.documentOf(passage);
      const row = rows.get(catalogue.columns.rowIds[passage]);
      const linesAbove = lines.get(document.id)?.slice(0, passage - document.first);
      if (!row || !linesAbove) throw invalidProjection(`it lacks a passage of ${document.path}`);
      return {
        passage,
        document,
        chunk: new Link('chunk', textIn(row, 'chunk')),
        headingPath: jsonIn<string[]>(row, 'heading_path'),
        place: jsonIn<Place | null>(row, 'place') ?? undefined,
        line: linesAbove.reduce((sum, count) => sum + count, 1),
      };
    });
  }

  /** The front matter of the documents that have any, by path. */
  async frontMatter(): Promise<Map<string, JsonMap>> {
    if (this.#frontMatter) return this.#frontMatter;
    const sql = `SELECT path, front_matter FROM ${this.prefix}documents WHERE front_matter IS NOT NULL`;
    const [rows = []] = await this.read([{ sql }]);
    this.#frontMatter = new Map(rows.map((row) => [textIn(row, 'path'), jsonIn<JsonMap>(row, 'front_matter')]));
    return this.#frontMatter;
  }
}
