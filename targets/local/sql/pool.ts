import { LoreError } from '../../../objects/errors.ts';
import { invalidProjection, SlotMoved } from '../../../runtime/projection/rows.ts';
import { type GuardedQuery, type QueryRows, sqlFailed } from '../../../runtime/tables/sql/engine.ts';
import { isSqliteError } from '../slot-database.ts';
import type { Reply } from './protocol.ts';
import { SqlProcess } from './sql-process.ts';

const PROCESSES = 4;
const MAX_WAITING = 256;

/** The last one used is taken first, so a second child starts only when queries overlap. */
const idle = Array.from({ length: PROCESSES }, () => new SqlProcess());
const waiting: ((process: SqlProcess) => void)[] = [];

function acquire(): SqlProcess | Promise<SqlProcess> {
  if (waiting.length >= MAX_WAITING) {
    throw new LoreError('LORE_E_LOCK_HELD', 'Too many queries are waiting to run.', 'Try again in a moment.');
  }
  return idle.pop() ?? new Promise((resolve) => waiting.push(resolve));
}

function release(process: SqlProcess): void {
  const next = waiting.shift();
  if (next) next(process);
  else idle.push(process);
}

/** Tells a fault of the slot, which the caller mends by trying again, from a fault of the query. */
function rowsOf(reply: Reply): QueryRows {
  if (reply === 'ready') throw new TypeError('The SQL process started twice');
  if ('result' in reply) return reply.result;
  const { message, errcode } = reply.failure;
  const error = Object.assign(new Error(message), { errcode });
  if (isSqliteError(error, 'cannotOpen', 'busy')) throw new SlotMoved();
  if (isSqliteError(error, 'corrupt', 'notADatabase') || message.startsWith('no such table: main.')) {
    throw invalidProjection(message);
  }
  throw sqlFailed(message);
}

/** Runs a query in one of a few child processes, which the whole program shares. See lore:decision/0006. */
export async function runInChild(path: string, { signal, ...query }: GuardedQuery): Promise<QueryRows> {
  const process = await acquire();
  try {
    return rowsOf(await process.run({ path, query }, signal));
  } finally {
    release(process);
  }
}
