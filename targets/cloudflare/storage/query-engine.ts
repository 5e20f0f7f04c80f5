import { LoreError, messageOf } from '../../../objects/errors.ts';
import { type GuardedQuery, type QueryEngine, sqlFailed, takeRows } from '../../../runtime/tables/sql/engine.ts';
import { d1FaultIn } from './d1-faults.ts';

export type RawQuery = (sql: string) => Promise<{ columns: string[]; rows: unknown[][] }>;

/** D1 limits the depth of an expression, so a long sum is grouped. */
function sumOf(terms: string[]): string {
  if (terms.length === 1) return terms.join('');
  const half = terms.length >>> 1;
  return `(${sumOf(terms.slice(0, half))} + ${sumOf(terms.slice(half))})`;
}

/** D1 sends results as JSON, which would round a large integer and lose an infinity. */
const exactly = (column: string): string => `CASE
  WHEN typeof(${column}) = 'integer' AND ${column} NOT BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}
    THEN CAST(${column} AS TEXT)
  WHEN typeof(${column}) = 'real' AND abs(${column}) = 9e999 THEN iif(${column} > 0, 'Infinity', '-Infinity')
  ELSE ${column} END`;

/**
 * D1 hands a result over whole, so the rows past `maxBytes` are dropped inside it, before they can fill the Worker's
 * memory. No number counts for more than its JSON, so the row that passes the limit still arrives, and shows the cut.
 */
function bounded({ sql, maxBytes }: GuardedQuery, width: number): string {
  const columns = Array.from({ length: width }, (_, index) => `v${index}`);
  const size = sumOf(columns.map((column) => `iif(typeof(${column}) IN ('text', 'blob'), octet_length(${column}), 1)`));
  return `WITH lore_answer(${columns.join(', ')}) AS (${sql}\n)
    SELECT ${columns.map(exactly).join(', ')} FROM (
      SELECT *, total(${size}) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS above FROM lore_answer
    ) WHERE above <= ${maxBytes}`;
}

/** A subquery numbers the names that repeat, as in `id` and `id:1`. */
const withoutNumbering = (names: string[]): string[] =>
  names.map((name, index) => {
    const stem = name.replace(/:\d+$/, '');
    return names.slice(0, index).some((earlier) => earlier.toLowerCase() === stem.toLowerCase()) ? stem : name;
  });

/** Runs guarded SQL on D1, which cannot stop a query before its own limit of 30 seconds. */
export const d1Engine = (raw: RawQuery): QueryEngine => ({
  canStop: false,
  async run(query) {
    try {
      const { columns } = await raw(`SELECT * FROM (${query.sql}\n) LIMIT 0`);
      const { rows } = await raw(bounded(query, columns.length));
      return takeRows(withoutNumbering(columns), rows, query);
    } catch (error) {
      if (d1FaultIn(messageOf(error)) === 'overrun') {
        const remediation = 'Filter earlier, or join fewer rows.';
        throw new LoreError('LORE_E_SQL_TIMEOUT', 'The query took more time or memory than D1 allows.', remediation);
      }
      const reason = /(?:D1_ERROR|\/raw): (.*?)(?: at offset \d+)?: SQLITE_/s.exec(messageOf(error))?.[1];
      throw reason === undefined ? error : sqlFailed(reason);
    }
  },
});
