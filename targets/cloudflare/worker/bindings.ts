import type { Sql, SqlRow, SqlValue } from '../../../runtime/projection/sql.ts';
import type { RawQuery } from '../storage/query-engine.ts';

/** As much of Cloudflare's bindings as the Worker uses. It never writes. */
export interface D1Statement {
  bind(...values: SqlValue[]): D1Statement;
  /** The names of the columns come first. */
  raw(options: { columnNames: true }): Promise<[string[], ...unknown[][]]>;
}

export interface D1Database {
  prepare(sql: string): D1Statement;
  batch(statements: D1Statement[]): Promise<{ results: SqlRow[] }[]>;
}

export interface R2Bucket {
  get(
    key: string,
    options: { range: { offset: number; length: number } },
  ): Promise<{ arrayBuffer(): Promise<ArrayBuffer> } | null>;
}

export interface Bindings {
  LORE_DATABASE: D1Database;
  LORE_BUCKET: R2Bucket;
}

export const rawOver =
  (database: D1Database): RawQuery =>
  async (sql) => {
    const [columns, ...rows] = await database.prepare(sql).raw({ columnNames: true });
    return { columns, rows };
  };

/** A batch is one transaction, and counts as one query against the limit of an invocation. */
export const sqlOver = (database: D1Database): Sql => ({
  async read(statements) {
    if (statements.length === 0) return [];
    const results = await database.batch(
      statements.map(({ sql, params = [] }) => database.prepare(sql).bind(...params)),
    );
    return results.map((result) => result.results);
  },
});
