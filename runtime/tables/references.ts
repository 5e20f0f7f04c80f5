import type { Objects } from '../../objects/reader.ts';
import type { ContextRequest, TableReference } from '../contracts/context.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { compileFilters } from '../search/filters.ts';
import { parseQuery } from '../search/query.ts';
import { locatorOfTable, sampleOf } from './describe.ts';
import { firstPage } from './pages.ts';
import { findRows } from './search/find-rows.ts';
import { tablesOf } from './table-catalogue.ts';

const MAX_REFERENCES = 12;
const TABLES_BY_THEIR_ROWS = 3;
const SAMPLE_ROWS = 2;

/**
 * The tables that a context bundle points to: those of the files at `paths`, then those whose rows match the task.
 * Rows that match serve as the sample.
 */
export async function referToTables(
  { index, objects }: { index: SearchIndex; objects: Objects },
  paths: string[],
  { task, filters, includeArchived, includeSuperseded }: ContextRequest,
): Promise<TableReference[]> {
  const tables = await tablesOf(index);
  if (tables.length === 0) return [];
  const passes = await compileFilters(index, filters);
  const { matches } = await findRows(index, objects, {
    written: task,
    query: parseQuery(task, { prose: true }),
    filter: (document) =>
      passes(document) &&
      (includeArchived === true || document.status !== 'archived') &&
      (includeSuperseded === true || document.supersededBy.length === 0),
  });
  const matchesByTable = Map.groupBy(matches, ({ page }) => page.table);
  const wanted = new Set([
    ...paths.flatMap((path) => tables.filter((table) => table.path === path)),
    ...[...matchesByTable.keys()].slice(0, TABLES_BY_THEIR_ROWS),
  ]);
  return Promise.all(
    [...wanted].slice(0, MAX_REFERENCES).map(async (found) => {
      const table = await objects.read(found.link);
      const matching = matchesByTable.get(found)?.[0]?.rows.map(({ cells }) => cells);
      return {
        sqlName: found.sqlName,
        columns: table.columns.map(({ name, type }) => ({ name, type })),
        rowCount: table.rowCount,
        sampleRows: sampleOf(matching ?? (await firstPage(objects, table))?.rows, SAMPLE_ROWS),
        locator: locatorOfTable(found.path, table),
      };
    }),
  );
}
