import { LoreError } from '../../../objects/errors.ts';
import type { QueryLimits, QueryValue } from '../../contracts/tables.ts';
import type { SearchIndex } from '../../projection/search-index.ts';

/** A statement that the guard has passed and rewritten. It gives at most one row more than `maxRows`. */
export interface GuardedQuery extends QueryLimits {
  sql: string;
  /** The only SQL tables that it reads. */
  reads: string[];
}

export interface QueryRows {
  columns: string[];
  rows: QueryValue[][];
  truncatedBy?: 'rows' | 'bytes';
}

/** The port for running a user's SQL. */
export interface QueryEngine {
  /** False when a query cannot be stopped at its deadline. The guard then refuses whatever could run long. */
  canStop: boolean;
  /** Runs `query` on the slot of `index`. Make the result with `takeRows`, and a fault of the query with `sqlFailed`. */
  run(query: GuardedQuery, index: SearchIndex): Promise<QueryRows>;
}

/** JSON has no big integers, bytes or infinities. */
function plainValue(value: unknown): QueryValue {
  if (typeof value === 'string' || value === null) return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  const bytes: unknown[] = value instanceof Uint8Array || Array.isArray(value) ? [...value] : [];
  return bytes.map((byte) => Number(byte).toString(16).padStart(2, '0')).join('');
}

/** Takes whole rows until one would pass a limit. */
export function takeRows(columns: string[], source: Iterable<unknown[]>, limits: QueryLimits): QueryRows {
  const encoder = new TextEncoder();
  const rows: QueryValue[][] = [];
  let bytes = 0;
  for (const values of source) {
    if (rows.length === limits.maxRows) return { columns, rows, truncatedBy: 'rows' };
    const row = values.map(plainValue);
    bytes += encoder.encode(JSON.stringify(row)).length + 1;
    if (bytes > limits.maxBytes) return { columns, rows, truncatedBy: 'bytes' };
    rows.push(row);
  }
  return { columns, rows };
}

/** `reason` is SQLite's own message. */
export const sqlFailed = (reason: string): LoreError =>
  new LoreError('LORE_E_SQL_INVALID', `The query failed: ${reason.replace(/[.?]$/, '')}.`, 'Correct the query.');

export const sqlRefused = (message: string, remediation: string): LoreError =>
  new LoreError('LORE_E_SQL_REFUSED', message, remediation);
