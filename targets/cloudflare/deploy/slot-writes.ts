import type { RowWriter } from '../../../runtime/projection/materialiser.ts';
import { COLUMNS, type ProjectionTable } from '../../../runtime/projection/schema.ts';
import type { SqlValue } from '../../../runtime/projection/sql.ts';
import { type CellChange, cellStatement } from '../../../runtime/tables/cells.ts';
import { type Breach, LIMITS } from '../limits.ts';
import { slotPrefix } from '../storage/schema.ts';
import { inserts, removals, rowBreach, type Write } from './writes.ts';

/** Stands for the ID of a table's object until all its pages are written. */
export const UNFINISHED = '';

/** About this much of an interrupted deploy is written again. */
const FLUSH_LENGTH = 1_000_000;
const OBJECT_COLUMN = COLUMNS.tables.indexOf('object');

/**
 * A row that lists others is removed before them and inserted after them: a document before its passages, and a page
 * before its cells. So wherever the statements stop, all that is listed is whole, and the only harm is stray rows.
 */
const ORDER: ([action: 'insert' | 'remove', table: ProjectionTable] | [action: CellChange['kind'], table: 'cells'])[] =
  [
    ['remove', 'documents'],
    ['remove', 'passages'],
    ['remove', 'terms'],
    ['insert', 'passages'],
    ['insert', 'terms'],
    ['insert', 'documents'],
    ['create', 'cells'],
    ['remove', 'tables'],
    ['insert', 'tables'],
    ['remove', 'table_pages'],
    ['remove', 'cell_terms'],
    ['remove', 'cells'],
    ['drop', 'cells'],
    ['insert', 'cells'],
    ['insert', 'cell_terms'],
    ['insert', 'table_pages'],
  ];

function listIn<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}

/** Turns the rows of a materialisation into statements that may be cut short anywhere. */
export class SlotWrites implements RowWriter {
  readonly writes: Write[] = [];
  readonly breaches: Breach[] = [];
  readonly added = { passages: 0, tableRows: 0 };
  /** By ID, the rows of the tables that are written. */
  readonly tables = new Map<number, SqlValue[]>();
  readonly #prefix: string;
  readonly #inserted = new Map<ProjectionTable, string[]>();
  readonly #removed = new Map<ProjectionTable, number[]>();
  readonly #cells = new Map<CellChange['kind'], Write[]>();
  #pendingLength = 0;

  constructor(slot: number) {
    this.#prefix = slotPrefix(slot);
  }

  insert(table: ProjectionTable, row: SqlValue[]): void {
    if (table === 'tables') this.#beginTable(row);
    if (table === 'passages') this.added.passages++;
    const json = JSON.stringify(table === 'tables' ? row.with(OBJECT_COLUMN, UNFINISHED) : row);
    this.#weigh(json, () => (table === 'documents' ? String(row[1]) : 'The text of a heading or a cell'));
    listIn(this.#inserted, table).push(json);
  }

  remove(table: ProjectionTable, id: number): void {
    listIn(this.#removed, table).push(id);
  }

  changeCells(change: CellChange): void {
    const params = (cellStatement(change).params ?? []).map(String);
    for (const json of params) this.#weigh(json, () => this.#nameOf(change.table));
    const rows = change.kind === 'insert' ? change.rows.length : change.kind === 'remove' ? change.count : 2;
    if (change.kind === 'insert') this.added.tableRows += rows;
    // The statement needs only the width of the rows, so the rest of them is not kept twice.
    const shape = change.kind === 'insert' ? { ...change, rows: change.rows.slice(0, 1) } : change;
    const sql = (held: string) => cellStatement(shape, this.#prefix, { sql: held }).sql;
    listIn(this.#cells, change.kind).push({ sql, params, rows });
  }

  /** Call it only between files or pages. */
  flushIfLarge(): void {
    if (this.#pendingLength > FLUSH_LENGTH) this.flush();
  }

  flush(): void {
    const unplaced = [...this.#inserted.keys()].find((table) => !ORDER.some((step) => step[1] === table));
    if (unplaced) throw new TypeError(`The table ${unplaced} has no place in the order of writes`);
    for (const [action, table] of ORDER) {
      const name = this.#prefix + table;
      if (table === 'cells') this.writes.push(...listIn(this.#cells, action));
      else if (action === 'remove') this.writes.push(...removals(name, this.#removalsFrom(table)));
      else {
        const withIndexes = table === 'documents' ? 2 : 1;
        this.writes.push(...inserts(name, COLUMNS[table], listIn(this.#inserted, table), withIndexes));
      }
    }
    for (const pending of [this.#inserted, this.#removed, this.#cells]) pending.clear();
    this.#pendingLength = 0;
  }

  finish(): void {
    this.flush();
    const rows = [...this.tables.values()].map((row) => JSON.stringify(row));
    this.writes.push(...inserts(`${this.#prefix}tables`, COLUMNS.tables, rows));
  }

  /** The row of a table that is patched is replaced, since without it the table's pages would count as strays. */
  #removalsFrom(table: ProjectionTable): number[] {
    return listIn(this.#removed, table).filter((id) => table !== 'tables' || !this.tables.has(id));
  }

  #beginTable(row: SqlValue[]): void {
    const id = Number(row[0]);
    this.tables.set(id, row);
    const columns = String(row[COLUMNS.tables.indexOf('shape')]).split(',').length;
    if (columns < LIMITS.columns) return;
    const message = `${this.#nameOf(id)} has ${columns} columns, and D1 takes ${LIMITS.columns - 1} beside the row's ID.`;
    this.breaches.push({ limit: 'columns', message });
  }

  #nameOf(table: number): string {
    const [path, sheet] = (['path', 'sheet'] as const).map(
      (key) => this.tables.get(table)?.[COLUMNS.tables.indexOf(key)],
    );
    return `The table in ${path}${sheet ? `, sheet ${sheet},` : ''}`;
  }

  #weigh(json: string, what: () => string): void {
    const breach = rowBreach(json, what);
    if (breach) this.breaches.push(breach);
    this.#pendingLength += json.length;
  }
}
