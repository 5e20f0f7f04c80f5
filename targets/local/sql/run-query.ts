import { constants } from 'node:sqlite';
import { type QueryRows, takeRows } from '../../../runtime/tables/sql/engine.ts';
import { isAllowedFunction, TABLE_FUNCTIONS } from '../../../runtime/tables/sql/functions.ts';
import { openForReading } from '../open-for-reading.ts';
import type { Job } from './protocol.ts';

const LIMITS = {
  length: 16_000_000,
  sqlLength: 2_000_000,
  column: 2000,
  exprDepth: 250,
  compoundSelect: 100,
  vdbeOp: 250_000,
  functionArg: 127,
  attach: 0,
  likePatternLength: 1000,
  variableNumber: 0,
  triggerDepth: 0,
};

/** SQLite calls these for the operators and keywords of the same names. */
const OPERATORS = ['->', '->>', 'current_date', 'current_time', 'current_timestamp'];

/** A second wall behind the guard. Whatever is not named here is denied. */
function isAuthorised(reads: string[], action: number, first: string, second: string, schema: string | null): boolean {
  if (action === constants.SQLITE_SELECT || action === constants.SQLITE_RECURSIVE) return true;
  if (action === constants.SQLITE_FUNCTION) return isAllowedFunction(second) || OPERATORS.includes(second);
  if (action !== constants.SQLITE_READ) return false;
  // For `count(*)` over a part of a WITH, SQLite asks about that part, with no column and no schema.
  return reads.includes(first) || TABLE_FUNCTIONS.has(first.toLowerCase()) || (second === '' && schema === null);
}

/** Blocks until the query ends, which may be never: call it only in a process that can be killed. */
export function runQuery({ path, query }: Job): QueryRows {
  using database = openForReading(path, {
    readOnly: true,
    defensive: true,
    allowExtension: false,
    limits: LIMITS,
    timeout: query.milliseconds,
  }).database;
  database.exec('PRAGMA query_only = ON; PRAGMA trusted_schema = OFF; PRAGMA cache_size = -65536');
  database.setAuthorizer((action, first, second, schema) =>
    isAuthorised(query.reads, action, first ?? '', second ?? '', schema) ? constants.SQLITE_OK : constants.SQLITE_DENY,
  );
  const statement = database.prepare(query.sql);
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  const columns = statement.columns().map(({ name }) => name);
  return takeRows(columns, Iterator.from(statement.iterate()).map(Object.values), query);
}
