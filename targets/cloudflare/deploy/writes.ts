import { type Breach, LIMITS, utf8Length } from '../limits.ts';

/** One statement that is safe to repeat. */
export interface Write {
  /** `held` is a condition that is true only while the lease is. */
  sql(held: string): string;
  params: string[];
  /** How many rows D1 will count. */
  rows: number;
}

const BYTES_PER_STATEMENT = 500_000;
/** Each call stays far below D1's 30 seconds. */
const BYTES_PER_CALL = 1_500_000;
const STATEMENTS_PER_CALL = 100;

export const bytesOf = ({ sql, params }: Write): number =>
  params.reduce((sum, param) => sum + utf8Length(param), sql('').length);

function runsOf<Item>(items: Item[], weigh: (item: Item) => number, maxWeight: number, maxLength: number): Item[][] {
  const runs: Item[][] = [];
  let weight = 0;
  for (const item of items) {
    const [run, own] = [runs.at(-1), weigh(item)];
    const fits = run && run.length < maxLength && weight + own <= maxWeight;
    if (fits) run.push(item);
    else runs.push([item]);
    weight = fits ? weight + own : own;
  }
  return runs;
}

export const callsOf = (writes: Write[]): Write[][] => runsOf(writes, bytesOf, BYTES_PER_CALL, STATEMENTS_PER_CALL);

/** One JSON list for each statement gets round the limit on parameters, and keeps the types of values. */
const overLists = (items: string[], rowsEach: number, sql: Write['sql']): Write[] =>
  runsOf(items, utf8Length, BYTES_PER_STATEMENT, 10_000).map((run) => ({
    sql,
    params: [`[${run.join(',')}]`],
    rows: run.length * rowsEach,
  }));

/** Each of `rows` is a JSON list whose first item is the row's ID. */
export function inserts(table: string, columns: readonly string[], rows: string[], rowsEach = 1): Write[] {
  const values = columns.map((_, index) => `value ->> ${index}`).join(', ');
  const head = `INSERT OR REPLACE INTO ${table} (${columns.join(', ')}) SELECT ${values} FROM json_each(?)`;
  return overLists(rows, rowsEach, (held) => `${head} WHERE ${held}`);
}

export const removals = (table: string, ids: number[]): Write[] =>
  overLists(
    ids.map(String),
    1,
    (held) => `DELETE FROM ${table} WHERE rowid IN (SELECT value FROM json_each(?)) AND ${held}`,
  );

/** A change of schema takes no condition. The first statement of its call, which fails without the lease, guards it. */
export const schemaChange = (sql: string): Write => ({ sql: () => sql, params: [], rows: 2 });

export const write = (sql: Write['sql'], ...params: string[]): Write => ({ sql, params, rows: 1 });

/** The limit that a row, as JSON, breaks. `what` names where it comes from. */
export function rowBreach(row: string, what: () => string): Breach | undefined {
  if (row.length * 3 < LIMITS.rowBytes) return undefined;
  const bytes = utf8Length(row) + '[]'.length;
  if (bytes <= LIMITS.rowBytes) return undefined;
  return { limit: 'row-size', message: `${what()} needs a row of ${bytes} bytes, and D1 takes ${LIMITS.rowBytes}.` };
}
