import type { Link } from '../../../objects/link.ts';
import type { Objects } from '../../../objects/reader.ts';
import { walkFiles } from '../../../objects/tree-walk.ts';
import type { Materialiser } from '../../../runtime/projection/materialiser.ts';
import { numberIn, textIn } from '../../../runtime/projection/rows.ts';
import type { Sql } from '../../../runtime/projection/sql.ts';
import { cellTableName } from '../../../runtime/tables/cells.ts';
import { type SlotWrites, UNFINISHED } from './slot-writes.ts';
import { write } from './writes.ts';

/** For each table of a slot, the IDs of the rows that something lists. */
function listedRows(prefix: string) {
  const passages = `SELECT value FROM ${prefix}documents, json_each(passage_ids)`;
  const pages = `SELECT id FROM ${prefix}table_pages WHERE table_id IN (SELECT id FROM ${prefix}tables)`;
  return [
    ['passages', passages],
    ['terms', `${passages} UNION ALL SELECT id FROM ${prefix}documents`],
    ['table_pages', pages],
    ['cell_terms', pages],
  ] as const;
}

/**
 * Brings a slot whose writing was cut short back to a state that can be patched, towards whichever build:
 * it removes the rows that nothing lists, and has every table compared with the build's.
 */
export async function recoverSlot(
  { sql, prefix, objects }: { sql: Sql; prefix: string; objects: Objects },
  tree: Link<'tree'>,
  writer: SlotWrites,
  materialiser: Materialiser,
): Promise<void> {
  const listed = listedRows(prefix);
  const [tables = [], cellTables = [], ...strays] = await sql.read([
    { sql: `SELECT id, path, object FROM ${prefix}tables` },
    { sql: `SELECT name FROM sqlite_master WHERE name GLOB '${prefix}cells_*'` },
    ...listed.map(([table, ids]) => ({ sql: `SELECT rowid AS id FROM ${prefix}${table} WHERE rowid NOT IN (${ids})` })),
  ]);
  for (const [index, [table]] of listed.entries()) {
    for (const row of strays[index] ?? []) writer.remove(table, numberIn(row, 'id'));
  }
  for (const row of cellTables) {
    const table = Number(textIn(row, 'name').split('_').at(-1));
    if (!tables.some(({ id }) => id === table)) writer.changeCells({ kind: 'drop', table });
  }
  writer.flush();

  for (const row of tables) {
    materialiser.reviseTables(textIn(row, 'path'), []);
    if (row.object !== UNFINISHED) continue;
    const id = numberIn(row, 'id');
    const cells = cellTableName(id, prefix);
    const paged = `SELECT cell.id FROM ${prefix}table_pages page
      CROSS JOIN ${cells} cell ON cell.id >= page.start AND cell.id < page.start + page.count WHERE page.table_id = ${id}`;
    writer.writes.push(write((held) => `DELETE FROM ${cells} WHERE id NOT IN (${paged}) AND ${held}`));
  }
  for await (const { path, entry } of walkFiles(objects, tree)) {
    const ids = 'artifact' in entry ? (await objects.read(entry.artifact)).tables.map(({ id }) => id) : [];
    if (ids.length > 0) materialiser.reviseTables(path, ids);
  }
}
