import type { Cell, ColumnType, Table } from '../../objects/kinds/table.ts';
import type { Statement } from '../projection/sql.ts';

/**
 * A write to the SQL table that holds the cells of one table. Its columns are `id`, `c0`, `c1` and so on, so nothing
 * from a user's file ever stands in its SQL.
 */
export type CellChange = { table: number } & (
  | { kind: 'create'; affinities: string[] }
  | { kind: 'drop' }
  | { kind: 'insert'; start: number; rows: Cell[][] }
  | { kind: 'remove'; start: number; count: number }
);

const AFFINITIES: Record<ColumnType, string> = {
  text: 'TEXT',
  date: 'TEXT',
  unknown: 'TEXT',
  integer: 'INTEGER',
  boolean: 'INTEGER',
  real: 'REAL',
};

export const affinitiesOf = ({ columns }: Table): string[] => columns.map(({ type }) => AFFINITIES[type]);

export const cellTableName = (table: number, prefix = ''): string => `${prefix}cells_${table}`;

/** A statement that is harmless to repeat. Rows are written only while `condition`, such as a lease, holds. */
export function cellStatement(change: CellChange, prefix = '', condition: Statement = { sql: 'TRUE' }): Statement {
  const name = cellTableName(change.table, prefix);
  const conditionParams = condition.params ?? [];
  switch (change.kind) {
    case 'create': {
      const columns = change.affinities.map((affinity, index) => `c${index} ${affinity}`);
      return { sql: `CREATE TABLE IF NOT EXISTS ${name} (id INTEGER PRIMARY KEY, ${columns.join(', ')})` };
    }
    case 'drop':
      return { sql: `DROP TABLE IF EXISTS ${name}` };
    case 'insert': {
      const cells = (change.rows[0] ?? []).map((_, index) => `, value ->> ${index}`).join('');
      return {
        sql: `INSERT OR REPLACE INTO ${name} SELECT ${change.start} + key${cells} FROM json_each(?) WHERE ${condition.sql}`,
        params: [JSON.stringify(change.rows), ...conditionParams],
      };
    }
    case 'remove': {
      const range = `rowid >= ${change.start} AND rowid < ${change.start + change.count}`;
      return { sql: `DELETE FROM ${name} WHERE ${range} AND (${condition.sql})`, params: conditionParams };
    }
  }
}
