import { LoreError, messageOf } from '../../../objects/errors.ts';
import type { Sql, SqlRow, SqlValue } from '../../../runtime/projection/sql.ts';
import { D1_REMEDIES, d1FaultIn } from '../storage/d1-faults.ts';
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

/** A client can act on D1's own faults, so it is told them. */
function explain(error: unknown): never {
  const reason = messageOf(error).replace(/^D1_ERROR: /, '');
  const fault = d1FaultIn(reason);
  throw fault ? new LoreError('LORE_E_REMOTE', `The database did not answer. ${reason}`, D1_REMEDIES[fault]) : error;
}

export const rawOver =
  (database: D1Database): RawQuery =>
  async (sql) => {
    const [columns, ...rows] = await database.prepare(sql).raw({ columnNames: true }).catch(explain);
    return { columns, rows };
  };

/** A batch is one transaction, and counts as one query against the limit of an invocation. */
export const sqlOver = (database: D1Database): Sql => ({
  async read(statements) {
    if (statements.length === 0) return [];
    const bound = statements.map(({ sql, params = [] }) => database.prepare(sql).bind(...params));
    return (await database.batch(bound).catch(explain)).map((result) => result.results);
  },
});
