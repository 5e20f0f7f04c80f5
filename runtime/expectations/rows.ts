import type { TableQueryResult } from '../contracts/tables.ts';
import type { ContextTest, ExpectedCell, Failure } from '../contracts/tests.ts';

/** Sums of decimals differ in their last bits from the figure that a person writes. */
const TOLERANCE = 1e-12;
const ROWS_SHOWN = 5;

function isSameCell(expected: ExpectedCell, actual: unknown): boolean {
  if (expected === actual) return true;
  // SQL has no booleans, so true comes back as 1.
  if (typeof expected === 'boolean') return Number(expected) === actual;
  if (typeof expected !== 'number' || typeof actual !== 'number') return false;
  if (Number.isInteger(expected) && Number.isInteger(actual)) return false;
  return Math.abs(expected - actual) <= TOLERANCE * Math.max(1, Math.abs(expected));
}

const isSameRow = (expected: ExpectedCell[], actual: unknown[] = []): boolean =>
  expected.length === actual.length && expected.every((cell, at) => isSameCell(cell, actual[at]));

function shown(rows: unknown[][]): string {
  if (rows.length === 0) return 'no rows';
  const more = rows.length > ROWS_SHOWN ? ` and ${rows.length - ROWS_SHOWN} more` : '';
  return (
    rows
      .slice(0, ROWS_SHOWN)
      .map((row) => JSON.stringify(row))
      .join(', ') + more
  );
}

/** Names only the rows that have no partner, so that one wrong row among many can be seen. */
function compareRows(expected: ExpectedCell[][], actual: unknown[][], isOrdered: boolean): Failure[] {
  const extra = [...actual];
  const missing = expected.filter((row) => {
    const at = extra.findIndex((other) => isSameRow(row, other));
    if (at >= 0) extra.splice(at, 1);
    return at < 0;
  });
  if (missing.length + extra.length > 0) {
    const shared = expected.length - missing.length;
    const besides = shared > 0 ? `, besides ${shared} as expected` : '';
    return [
      {
        expected: missing.length > 0 || shared === 0 ? shown(missing) : 'no other rows',
        actual: shown(extra) + besides,
      },
    ];
  }
  const at = isOrdered ? expected.findIndex((row, index) => !isSameRow(row, actual[index])) : -1;
  return at < 0
    ? []
    : [{ expected: `${JSON.stringify(expected[at])} as row ${at + 1}`, actual: JSON.stringify(actual[at]) }];
}

/** Where the result of a test's SQL departs from what it expects. */
export function judgeRows(
  { sql = '', expect = {} }: ContextTest,
  { columns, rows, truncated }: TableQueryResult,
): Failure[] {
  const failures: Failure[] = [];
  if (expect.columns && JSON.stringify(expect.columns) !== JSON.stringify(columns)) {
    failures.push({ expected: `the columns ${expect.columns.join(', ')}`, actual: columns.join(', ') });
  }
  const count = expect.rowCount ?? expect.rows?.length;
  if (count !== undefined && truncated) {
    return [...failures, { expected: `a row count of ${count}`, actual: `more than ${rows.length}` }];
  }
  if (expect.rowCount !== undefined && expect.rowCount !== rows.length) {
    failures.push({ expected: `a row count of ${count}`, actual: String(rows.length) });
  }
  return [...failures, ...(expect.rows ? compareRows(expect.rows, rows, /\border\s+by\b/i.test(sql)) : [])];
}
