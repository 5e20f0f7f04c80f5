import type { Json } from '../../objects/kinds/fields.ts';
import type { Filters } from '../contracts/search.ts';
import { hasTurnFilter } from '../contracts/transcripts.ts';
import { jsonIn, numberIn } from '../projection/rows.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { pathsMatcher } from '../search/filters.ts';
import { parseTime } from './time.ts';
import { pathsIn } from './turn.ts';

const attribute = (name: string): string => `json_extract(place, '$.attributes.${name}')`;

/** Tells by its number whether a passage lies in a turn that the filters ask for. Without such filters, all do. */
export async function compileTurnFilter(
  index: SearchIndex,
  filters: Filters = {},
): Promise<((passage: number) => boolean) | undefined> {
  if (!hasTurnFilter(filters)) return undefined;
  const { roles = [], since = '', until = '', touched = [] } = filters;
  const conditions = [
    { sql: "json_extract(place, '$.kind') = ?", value: 'turn' },
    {
      sql: `${attribute('role')} IN (SELECT value FROM json_each(?))`,
      value: roles.length > 0 ? JSON.stringify(roles) : undefined,
    },
    { sql: `${attribute('time')} >= ?`, value: parseTime(since)?.first },
    { sql: `${attribute('time')} <= ?`, value: parseTime(until)?.last },
  ].flatMap(({ sql, value }) => (value === undefined ? [] : [{ sql, value }]));
  const files = touched.length > 0 ? `, json_extract(place, '$.attributes.read', '$.attributes.edited') AS files` : '';
  const [rows = []] = await index.read([
    {
      sql: `SELECT id${files} FROM ${index.prefix}passages WHERE ${conditions.map(({ sql }) => sql).join(' AND ')}`,
      params: conditions.map(({ value }) => value),
    },
  ]);

  const isWanted = touched.length > 0 ? await pathsMatcher(touched) : undefined;
  const kept = isWanted ? rows.filter((row) => jsonIn<Json[]>(row, 'files').flatMap(pathsIn).some(isWanted)) : rows;
  const passages = new Set(kept.map((row) => index.catalogue.columns.owners[numberIn(row, 'id')]));
  return (passage) => passages.has(passage);
}
