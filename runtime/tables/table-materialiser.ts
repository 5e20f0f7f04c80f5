import type { Counts } from '../../objects/kinds/build.ts';
import type { Cell, Page, Table } from '../../objects/kinds/table.ts';
import { Link } from '../../objects/link.ts';
import type { MaterialiserOptions } from '../projection/materialiser.ts';
import { invalidProjection, numberIn, optionalTextIn, textIn } from '../projection/rows.ts';
import { analyse } from '../text/analyser.ts';
import { affinitiesOf, cellTableName } from './cells.ts';
import { listPages, readPage } from './pages.ts';
import { type HeldPage, placePages } from './placement.ts';

interface HeldTable {
  id: number;
  path: string;
  ordinal: number;
  object: string;
  sheet: string | null;
  shape: string;
}

/** Called between a table's pages, so that a host can breathe, show progress, or stop the work by rejecting. */
export type Pause = (rowsDone: number, rowsToWrite: number) => Promise<void> | void;

/** Tables of one shape store and index equal pages alike, whatever their columns are called. */
const shapeOf = ({ columns }: Table): string => columns.map(({ type }) => type).join();

/** Each text value of a page once, as the terms that find it. */
function termsOfPage({ columns }: Table, { rows }: Page): string {
  const values = new Set<Cell | undefined>();
  for (const [index, { type }] of columns.entries()) {
    if (type === 'text') for (const row of rows) values.add(row[index]);
  }
  let text = '';
  // The zero keeps a phrase from running on from one value into the next.
  for (const value of values) if (typeof value === 'string') text += value + (value.includes(' ') ? ' 0 ' : ' ');
  const { terms, extras } = analyse(text, { wholeCodes: true });
  return extras === '' ? terms : `${terms} ${extras}`;
}

/** Keeps a typed SQL table for each table of a build. It writes only the pages that differ. */
export class TableMaterialiser {
  readonly #options: Required<MaterialiserOptions>;
  /** By path, the IDs of the tables that the file now has. */
  readonly #noted = new Map<string, string[]>();
  /** By ID, the row counts of the tables that were written. */
  readonly #written = new Map<number, number>();
  #lastId = 0;

  constructor({ objects, sql, writer, prefix = '' }: MaterialiserOptions) {
    this.#options = { objects, sql, writer, prefix };
  }

  /** The work waits for `finish`, since a new build's objects may not be readable before then. */
  note(path: string, tables: string[]): void {
    this.#noted.set(path, tables);
  }

  async finish(pause: Pause): Promise<void> {
    if (this.#noted.size === 0) return;
    const heldByPath = Map.groupBy(await this.#heldTables(), ({ path }) => path);
    for (const [path, objects] of this.#noted) {
      const unused = new Set(heldByPath.get(path));
      for (const [ordinal, object] of objects.entries()) await this.#write({ path, ordinal, object }, unused, pause);
      for (const { id } of unused) await this.#drop(id);
    }
    this.#noted.clear();
  }

  /** Call it once the writer is flushed. */
  async validate({ tables, tableRows }: Counts): Promise<void> {
    const { sql, prefix } = this.#options;
    const checks = [
      { what: 'tables', from: `count(*) AS found FROM ${prefix}tables`, expected: tables },
      { what: 'table rows', from: `total(count) AS found FROM ${prefix}table_pages`, expected: tableRows },
      ...[...this.#written].map(([id, expected]) => {
        return { what: 'rows in a table', from: `count(*) AS found FROM ${cellTableName(id, prefix)}`, expected };
      }),
    ];
    const results = await sql.read(checks.map(({ from }) => ({ sql: `SELECT ${from}` })));
    for (const [index, { what, expected }] of checks.entries()) {
      const found = numberIn(results[index]?.[0], 'found');
      if (found !== expected) throw invalidProjection(`it has ${found} ${what}, and its build has ${expected}`);
    }
  }

  async #heldTables(): Promise<HeldTable[]> {
    const { sql, prefix } = this.#options;
    const [rows = [], [last] = []] = await sql.read([
      { sql: `SELECT * FROM ${prefix}tables ORDER BY ordinal` },
      { sql: `SELECT coalesce(max(id), 0) AS id FROM ${prefix}table_pages` },
    ]);
    this.#lastId = rows.reduce((id, row) => Math.max(id, numberIn(row, 'id')), numberIn(last, 'id'));
    return rows.map((row) => ({
      id: numberIn(row, 'id'),
      path: textIn(row, 'path'),
      ordinal: numberIn(row, 'ordinal'),
      object: textIn(row, 'object'),
      sheet: optionalTextIn(row, 'sheet'),
      shape: textIn(row, 'shape'),
    }));
  }

  async #heldPages(table: number): Promise<HeldPage[]> {
    const { sql, prefix } = this.#options;
    const [rows = []] = await sql.read([
      { sql: `SELECT id, page, start, count FROM ${prefix}table_pages WHERE table_id = ${table} ORDER BY start` },
    ]);
    return rows.map((row) => ({
      id: numberIn(row, 'id'),
      page: textIn(row, 'page'),
      start: numberIn(row, 'start'),
      count: numberIn(row, 'count'),
    }));
  }

  #forgetPage({ id }: HeldPage): void {
    this.#options.writer.remove('table_pages', id);
    this.#options.writer.remove('cell_terms', id);
  }

  async #drop(table: number): Promise<void> {
    for (const page of await this.#heldPages(table)) this.#forgetPage(page);
    this.#options.writer.changeCells({ kind: 'drop', table });
    this.#options.writer.remove('tables', table);
  }

  /** Patches the table of `unused` that is most like the new one, and takes it out of that set. */
  async #write(
    { path, ordinal, object }: Pick<HeldTable, 'path' | 'ordinal' | 'object'>,
    unused: Set<HeldTable>,
    pause: Pause,
  ): Promise<void> {
    const { objects, writer } = this.#options;
    const table = await objects.read(new Link('table', object));
    const { sheet = null, title = null, name = null } = table;
    const shape = shapeOf(table);
    const alike = [...unused].filter((held) => held.shape === shape && held.sheet === sheet);
    const base = alike.find((held) => held.object === object) ?? alike[0];
    if (base) unused.delete(base);
    if (base?.object === object && base.ordinal === ordinal) return;

    const id = base?.id ?? ++this.#lastId;
    if (base) writer.remove('tables', id);
    else writer.changeCells({ kind: 'create', table: id, affinities: affinitiesOf(table) });
    writer.insert('tables', [id, path, ordinal, object, sheet, title, name, shape]);

    const { removed, added } = placePages(base ? await this.#heldPages(id) : [], await listPages(objects, table));
    for (const page of removed) {
      writer.changeCells({ kind: 'remove', table: id, start: page.start, count: page.count });
      this.#forgetPage(page);
    }
    const rowsToWrite = added.reduce((sum, { page }) => sum + page.count, 0);
    let rowsDone = 0;
    for (const { page: link, start } of added) {
      const page = await readPage(objects, table, link);
      const terms = termsOfPage(table, page);
      const pageId = ++this.#lastId;
      if (link.count > 0) writer.changeCells({ kind: 'insert', table: id, start, rows: page.rows });
      writer.insert('table_pages', [pageId, id, link.rows.id, start, link.count, link.span]);
      if (terms !== '') writer.insert('cell_terms', [pageId, terms]);
      rowsDone += link.count;
      await pause(rowsDone, rowsToWrite);
    }
    this.#written.set(id, table.rowCount);
  }
}
