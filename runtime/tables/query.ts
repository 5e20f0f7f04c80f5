import { hasCode, LoreError } from '../../objects/errors.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Provenance } from '../contracts/common.ts';
import { DEFAULT_ROWS, type QueryLimits, type TableQueryRequest, type TableQueryResult } from '../contracts/tables.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { standingOfDocument } from '../search/passages.ts';
import { cellTableName } from './cells.ts';
import { locatorOfTable } from './describe.ts';
import { foldName } from './fold-name.ts';
import type { QueryEngine } from './sql/engine.ts';
import { checkQuery } from './sql/guard.ts';
import { type Binding, rewrite } from './sql/rewrite.ts';
import { refuseRunaway } from './sql/workload.ts';
import { findTable, tablesOf } from './table-catalogue.ts';

export interface QueryPorts {
  index: SearchIndex;
  objects: Objects;
  engine: QueryEngine;
}

const MAX_COLUMNS_LISTED = 40;

/** SQLite does not say which columns there are. */
function withColumns(error: unknown, bindings: Binding[]): unknown {
  const isAboutColumn = error instanceof LoreError && error.message.includes('no such column');
  if (!isAboutColumn || !hasCode(error, 'LORE_E_SQL_INVALID') || bindings.length === 0) return error;
  const lists = bindings.map(({ name, table: { columns } }) => {
    const names = columns.slice(0, MAX_COLUMNS_LISTED).map((column) => `"${column.name}"`);
    return `${name} has ${names.join(', ')}${columns.length > names.length ? ' and more' : ''}`;
  });
  return new LoreError(error.code, error.message, `Use one of the columns: ${lists.join('; ')}.`);
}

export async function queryTable(
  { index, objects, engine }: QueryPorts,
  request: TableQueryRequest,
  limits: QueryLimits,
): Promise<Omit<TableQueryResult, keyof Provenance>> {
  const maxRows = request.limit ?? Math.min(DEFAULT_ROWS, limits.maxRows);
  if (maxRows > limits.maxRows) {
    const remediation = 'Ask for fewer rows, and page with ORDER BY, LIMIT and OFFSET.';
    throw new LoreError('LORE_E_INVALID_ARGUMENT', `\`limit\` must be at most ${limits.maxRows}.`, remediation);
  }
  const query = checkQuery(request.sql);
  const catalogue = await tablesOf(index);
  const names = [...query.references.values()].filter((reference) => typeof reference === 'string');
  const bindings = await Promise.all(
    [...new Map(names.map((name) => [foldName(name), name])).values()].map(async (name) => {
      const found = findTable(catalogue, name);
      return { name, found, cells: cellTableName(found.id, index.prefix), table: await objects.read(found.link) };
    }),
  );
  if (!engine.canStop) {
    refuseRunaway(query, (name) => bindings.find((binding) => foldName(binding.name) === foldName(name))?.table);
  }

  const sql = rewrite(query, bindings, maxRows + 1);
  const { truncatedBy, columns, rows } = await engine
    .run({ ...limits, maxRows, sql, reads: bindings.map(({ cells }) => cells) }, index)
    .catch((error: unknown) => Promise.reject(withColumns(error, bindings)))
    // The engine reads apart from the index, so its answer or its failure stands only if the slot has not moved.
    .finally(() => index.confirm());
  const tables = [...new Map(bindings.map((binding) => [binding.found, binding.table]))].map(([found, table]) => ({
    sqlName: found.sqlName,
    locator: locatorOfTable(found.path, table),
    ...standingOfDocument(found.document),
  }));
  return { columns, rows, truncated: truncatedBy !== undefined, ...(truncatedBy && { truncatedBy }), tables };
}
