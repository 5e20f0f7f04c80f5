import fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LoreError } from '../errors.ts';
import { elapsedMs } from './clock.ts';
import { isWriteProtected } from './disk.ts';

const SQLITE_BUSY = 5;
const SQLITE_NOTADB = 26;
const POLL_MS = 15;

export interface LockOptions {
  waitMs: number;
  signal?: AbortSignal | undefined;
  /** Called once, if the lock is not free at once. */
  onWait?: (() => void) | undefined;
}

const sqliteCode = (error: unknown): unknown => (error instanceof Error && 'errcode' in error ? error.errcode : 0);

/** SQLite falls back on reading a file that it cannot write, and then grants a transaction that excludes nobody. */
function refuseFalseLock(path: string): void {
  if (!isWriteProtected(path) || isWriteProtected(dirname(path))) return;
  throw new LoreError(
    'LORE_E_IO',
    `The lock ${path} cannot be taken: permission is denied.`,
    'Make it writable, or delete it while no Lorepack command runs.',
  );
}

/** Takes an exclusive transaction on an empty SQLite file, which the system frees if we die. Gives its release. */
export async function acquireLock(path: string, { waitMs, signal, onWait }: LockOptions): Promise<() => void> {
  refuseFalseLock(path);
  const { DatabaseSync } = await import('node:sqlite');
  const deadline = elapsedMs() + waitMs;
  for (let attempt = 0; ; attempt++) {
    const database = new DatabaseSync(path);
    try {
      database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return () => database.close();
    } catch (error) {
      database.close();
      if (sqliteCode(error) === SQLITE_NOTADB) {
        fs.truncateSync(path);
        continue;
      }
      if (sqliteCode(error) !== SQLITE_BUSY) throw error;
    }
    if (elapsedMs() >= deadline) {
      throw new LoreError(
        'LORE_E_LOCK_HELD',
        `Another Lorepack command is changing this project, and did not finish within ${waitMs} ms.`,
        'Try again when it is done, or raise LORE_LOCK_WAIT_MS.',
      );
    }
    if (attempt === 0) onWait?.();
    await sleep(POLL_MS * (0.5 + Math.random()));
    signal?.throwIfAborted();
  }
}
