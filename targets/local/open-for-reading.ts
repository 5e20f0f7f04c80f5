import { DatabaseSync, type DatabaseSyncOptions } from 'node:sqlite';
import { pathToFileURL } from 'node:url';

/** SQLITE_IOERR_SHMOPEN and SQLITE_IOERR_SHMSIZE. */
const NO_ROOM_TO_SHARE: unknown[] = [4618, 4874];

/** Never creates the file. SQLite touches it only at the first statement, so one is run. */
function open(path: string, query: string, options: DatabaseSyncOptions): DatabaseSync {
  const location = pathToFileURL(path);
  location.search = query;
  const database = new DatabaseSync(location, options);
  try {
    database.exec('PRAGMA schema_version');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * Connects to a slot, even on a full disk. Connections share a file that the first of them writes. Where there is no
 * room for it, SQLite keeps that file's content in memory, and until this connection closes, its process cannot write
 * to the slot.
 */
export function openForReading(path: string, options: DatabaseSyncOptions) {
  try {
    return { database: open(path, options.readOnly ? 'mode=ro' : 'mode=rw', options), blocksWriting: false };
  } catch (error) {
    if (!(error instanceof Error && 'errcode' in error && NO_ROOM_TO_SHARE.includes(error.errcode))) throw error;
    return { database: open(path, 'mode=ro&readonly_shm=1', options), blocksWriting: true };
  }
}
