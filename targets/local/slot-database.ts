import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { hasCode } from '../../objects/errors.ts';
import type { RowWriter } from '../../runtime/projection/materialiser.ts';
import { SlotMoved } from '../../runtime/projection/rows.ts';
import { COLUMNS, PROJECTION_VERSION, type ProjectionTable, type SlotState } from '../../runtime/projection/schema.ts';
import type { Sql, SqlRow, SqlValue, Statement } from '../../runtime/projection/sql.ts';
import { type CellChange, cellStatement, cellTableName } from '../../runtime/tables/cells.ts';
import { openForReading } from './open-for-reading.ts';

/** The analyser follows the engine's Unicode tables, and the file follows its SQLite. */
const SLOT_VERSION = `${PROJECTION_VERSION}, layout 2, unicode ${process.versions.unicode}, sqlite ${process.versions.sqlite}`;

const SQLITE = {
  error: 1,
  busy: 5,
  readOnly: 8,
  io: 10,
  corrupt: 11,
  full: 13,
  cannotOpen: 14,
  constraint: 19,
  notADatabase: 26,
};
const SQLITE_IOERR_WRITE = 778;
/** Readers wait only while another process recovers or checkpoints the log. */
const BUSY_MILLISECONDS = 5000;
const VALUES_PER_INSERT = 128;

export function isSqliteError(error: unknown, ...kinds: (keyof typeof SQLITE)[]): boolean {
  if (!(error instanceof Error && 'errcode' in error && typeof error.errcode === 'number')) return false;
  const primary = error.errcode & 0xff;
  return kinds.some((kind) => SQLITE[kind] === primary);
}

/** SQLite says "full" only for ENOSPC. Past a quota or a limit on file size, it reports a failed write. */
export const isOutOfRoom = (error: unknown): boolean =>
  isSqliteError(error, 'full') ||
  (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_IOERR_WRITE) ||
  hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG');

/** Whether `error` shows that a slot's file is not what was written. Our statements are valid for an intact one. */
export const isSlotDamage = (error: unknown): boolean =>
  isSqliteError(error, 'corrupt', 'notADatabase', 'error', 'constraint') || hasCode(error, 'LORE_E_PROJECTION_INVALID');

const insertInto = (table: ProjectionTable) =>
  `INSERT INTO ${table} (${COLUMNS[table].join(', ')}) VALUES (${COLUMNS[table].map(() => '?').join(', ')})`;

/** One connection to one slot, as the runtime's SQL port and as the materialiser's writer. */
export class SlotDatabase implements Sql, RowWriter {
  readonly path: string;
  readonly database: DatabaseSync;
  /** Opened on a full disk: while it is open, this process cannot write to the slot. */
  readonly blocksWriting: boolean;
  readonly #statements = new Map<string, StatementSync>();
  readonly #inserts: Partial<Record<ProjectionTable, StatementSync>> = {};

  constructor(path: string, { create = false } = {}) {
    this.path = path;
    const options = { timeout: BUSY_MILLISECONDS };
    const opened = create
      ? { database: new DatabaseSync(path, options), blocksWriting: false }
      : openForReading(path, options);
    this.database = opened.database;
    this.blocksWriting = opened.blocksWriting;
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Not by `run`, which on Node 26 throws if the last row ID is past 2^53, as those of FTS5's own rows can be. */
  execute(sql: string, ...params: SQLInputValue[]): void {
    this.#prepared(sql).get(...params);
  }

  async read(statements: Statement[]): Promise<SqlRow[][]> {
    if (!this.database.isOpen) throw new SlotMoved();
    const run = () => statements.map(({ sql, params = [] }) => this.#prepared(sql).all(...params));
    if (this.database.isTransaction) return run();
    this.execute('BEGIN');
    try {
      return run();
    } finally {
      if (this.database.isTransaction) this.execute('ROLLBACK');
    }
  }

  insert(table: ProjectionTable, row: SqlValue[]): void {
    this.#inserts[table] ??= this.database.prepare(insertInto(table));
    this.#inserts[table].get(...row);
  }

  remove(table: ProjectionTable, id: number): void {
    this.execute(`DELETE FROM ${table} WHERE rowid = CAST(? AS INTEGER)`, id);
  }

  changeCells(change: CellChange): void {
    if (change.kind !== 'insert') {
      this.database.exec(cellStatement(change).sql);
      return;
    }
    // Binding the cells is faster than passing them as JSON, and several rows at once faster than one.
    const { rows, start, table } = change;
    const width = 1 + (rows[0]?.length ?? 0);
    const batch = Math.ceil(VALUES_PER_INSERT / width);
    const insertOf = (count: number) =>
      this.#prepared(
        `INSERT INTO ${cellTableName(table)} VALUES ${Array(count).fill(`(?${', ?'.repeat(width - 1)})`)}`,
      );
    const [insertBatch, insertOne] = [insertOf(batch), insertOf(1)];
    const batched = rows.length - (rows.length % batch);
    const values: SqlValue[] = [];
    let added = 0;
    for (const row of rows) {
      values.push(start + added++);
      for (const cell of row) values.push(typeof cell === 'boolean' ? Number(cell) : cell);
      if (added <= batched && added % batch !== 0) continue;
      (added <= batched ? insertBatch : insertOne).get(...values);
      values.length = 0;
    }
  }

  flush(): void {}

  /** Absent unless this version of Lorepack, Unicode and SQLite wrote the slot. */
  state(): (SlotState & { build: string }) | undefined {
    const { version, build, stamp } = this.#prepared('SELECT version, build, stamp FROM state').get() ?? {};
    const isOurs = version === SLOT_VERSION && typeof build === 'string' && typeof stamp === 'string';
    return isOurs ? { version, build, stamp } : undefined;
  }

  /** Takes the slot's lock by opening a write transaction, unless another has it. The OS frees it if we die. */
  tryLock(): boolean {
    this.database.exec('PRAGMA busy_timeout = 0; PRAGMA synchronous = NORMAL');
    try {
      this.database.exec('BEGIN IMMEDIATE');
      return true;
    } catch (error) {
      if (isSqliteError(error, 'busy')) return false;
      throw error;
    }
  }

  commit(build: string): void {
    this.execute('INSERT OR REPLACE INTO state VALUES (1, ?, ?, ?)', SLOT_VERSION, build, crypto.randomUUID());
    this.database.exec('COMMIT');
  }

  /** Rolls back what is not committed. */
  close(): void {
    if (this.database.isOpen) this.database.close();
  }
}
