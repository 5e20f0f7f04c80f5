// A slot's record of its latest patches, by which a reader brings its catalogue up to date without reading it all.
// Each row has the stamp that the slot had before a patch, and the paths that the patch wrote.
import { jsonIn, textIn } from '../../runtime/projection/rows.ts';
import type { SlotDatabase } from './slot-database.ts';

const PATCHES_KEPT = 128;
/** A patch of more paths than this is not worth following, and neither is any before it. */
const MOST_PATHS = 256;

export const JOURNAL_SCHEMA = 'CREATE TABLE patches (id INTEGER PRIMARY KEY, stamp TEXT NOT NULL, paths TEXT NOT NULL)';

/** Call it within the transaction of the patch, before the slot takes its new stamp. A new slot records nothing. */
export function recordPatch(slot: SlotDatabase, paths: string[]): void {
  if (paths.length > MOST_PATHS) {
    slot.execute('DELETE FROM patches');
    return;
  }
  slot.execute('INSERT INTO patches (stamp, paths) SELECT stamp, ? FROM state', JSON.stringify(paths));
  slot.execute(`DELETE FROM patches WHERE id <= (SELECT max(id) FROM patches) - ${PATCHES_KEPT}`);
}

/** The latest of the `known` stamps that the slot once had, with the paths written since, if it recalls one. */
export async function patchedSince(slot: SlotDatabase, known: string[]) {
  const sql = `SELECT stamp, paths FROM patches
    WHERE id >= (SELECT max(id) FROM patches WHERE stamp IN (SELECT value FROM json_each(?))) ORDER BY id`;
  const [rows = []] = await slot.read([{ sql, params: [JSON.stringify(known)] }]);
  if (rows.length === 0) return undefined;
  const paths = new Set(rows.flatMap((row) => jsonIn<string[]>(row, 'paths')));
  return { stamp: textIn(rows[0], 'stamp'), paths: [...paths] };
}
