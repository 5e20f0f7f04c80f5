// FTS5 keeps its index as segments on levels. It adds each new one to the lowest level, and merges a level that has
// filled up all at once. So the few huge segments of a bulk load would be rewritten by about the sixteenth small edit.
import type { SlotDatabase } from './slot-database.ts';

const FULL_TEXT_TABLES = ['terms', 'cell_terms'];
/** FTS5 gathers this many bytes of postings in memory before it writes a segment. */
const HASH_BYTES = { bulk: 64 * 1024 * 1024, usual: 1024 * 1024 };
/** A level takes at least four times as many edits to reach as the one below it. */
const LEVELS_FOR_EDITS = 8;

/** The record that lists the levels: a cookie, a mark, three varints, then the levels from the lowest up. */
const STRUCTURE = { id: 10, markAt: 4, mark: 0xff000001, countsAt: 8, counts: 3, bytesOfEmptyLevel: 2, mostLevels: 64 };

function setHashBytes(slot: SlotDatabase, bytes: number): void {
  for (const table of FULL_TEXT_TABLES)
    slot.execute(`INSERT INTO ${table} (${table}, rank) VALUES ('hashsize', ${bytes})`);
}

/** The same record with empty levels below the others. One in a form that we do not know stays as it is. */
function withRoomForEdits(record: Buffer): Buffer {
  const { markAt, mark, countsAt, counts, bytesOfEmptyLevel, mostLevels } = STRUCTURE;
  const levels = (record[countsAt] ?? mostLevels) + LEVELS_FOR_EDITS;
  if (levels >= mostLevels || record.readUInt32BE(markAt) !== mark) return record;
  let levelsAt = countsAt;
  // The last byte of a varint has its high bit clear.
  for (let read = 0; read < counts; levelsAt++) if (record.readUInt8(levelsAt) < 0x80) read++;
  const empty = Buffer.alloc(LEVELS_FOR_EDITS * bytesOfEmptyLevel);
  const lifted = Buffer.concat([record.subarray(0, levelsAt), empty, record.subarray(levelsAt)]);
  lifted[countsAt] = levels;
  return lifted;
}

export const beginBulkLoad = (slot: SlotDatabase): void => setHashBytes(slot, HASH_BYTES.bulk);

/** Lifts what was loaded out of the reach of edits. Call it after the commit, as the last use of the connection. */
export function endBulkLoad(slot: SlotDatabase): void {
  setHashBytes(slot, HASH_BYTES.usual);
  slot.database.enableDefensive(false);
  for (const table of FULL_TEXT_TABLES) {
    const { block } = slot.database.prepare(`SELECT block FROM ${table}_data WHERE id = ?`).get(STRUCTURE.id) ?? {};
    if (!(block instanceof Uint8Array)) continue;
    slot.execute(`UPDATE ${table}_data SET block = ? WHERE id = ?`, withRoomForEdits(Buffer.from(block)), STRUCTURE.id);
  }
}
