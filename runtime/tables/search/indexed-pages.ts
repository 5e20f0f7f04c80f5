import type { PageLink } from '../../../objects/kinds/table.ts';
import { Link } from '../../../objects/link.ts';
import { invalidProjection, jsonIn, numberIn, textIn } from '../../projection/rows.ts';
import type { SearchIndex } from '../../projection/search-index.ts';
import { type CataloguedTable, tablesOf } from '../table-catalogue.ts';

export interface IndexedPage extends PageLink {
  table: CataloguedTable;
  /** Its place among all pages, by path and position. It is the same in every projection of the build. */
  order: number;
  /** The source rows that the table's earlier pages span. */
  rowsAbove: number;
}

type PageRow = [id: number, page: string, start: number, count: number, span: number];

const pagesByIndex = new WeakMap<SearchIndex, Map<number, IndexedPage>>();

/** Every page of the build, by its row ID in `cell_terms`. */
export async function pagesOf(index: SearchIndex): Promise<Map<number, IndexedPage>> {
  const known = pagesByIndex.get(index);
  if (known) return known;
  // Lists of pages cost less than a row for each, and in parts they stay within the size of a D1 value.
  const sql = `SELECT table_id, json_group_array(json_array(id, page, start, count, span)) AS pages
    FROM ${index.prefix}table_pages GROUP BY table_id, id / 4096`;
  const [rows = []] = await index.read([{ sql }]);
  const byTable = Map.groupBy(rows, (row) => numberIn(row, 'table_id'));
  const pages = new Map<number, IndexedPage>();
  for (const table of await tablesOf(index)) {
    const own = (byTable.get(table.id) ?? []).flatMap((row) => jsonIn<PageRow[]>(row, 'pages'));
    let rowsAbove = 0;
    for (const [id, page, , count, span] of own.sort((a, b) => a[2] - b[2])) {
      pages.set(id, { table, rows: new Link('rows', page), count, span, order: pages.size, rowsAbove });
      rowsAbove += span;
    }
  }
  pagesByIndex.set(index, pages);
  return pages;
}

/** For each sequence of terms, the pages whose text holds it. */
export async function pagesHolding(index: SearchIndex, sequences: string[]): Promise<Map<string, IndexedPage[]>> {
  const terms = `${index.prefix}cell_terms`;
  const sql = `SELECT value AS sequence,
    (SELECT json_group_array(rowid) FROM ${terms} WHERE ${terms} MATCH '"' || asked.value || '"') AS found
    FROM json_each(?) asked`;
  const [rows = []] = await index.read([{ sql, params: [JSON.stringify(sequences)] }]);
  const found = rows
    .map((row) => ({ sequence: textIn(row, 'sequence'), ids: jsonIn<number[]>(row, 'found') }))
    .filter(({ ids }) => ids.length > 0);
  if (found.length === 0) return new Map();
  const pages = await pagesOf(index);
  const pageOf = (id: number): IndexedPage => {
    const page = pages.get(id);
    if (!page) throw invalidProjection('it lacks a page of a table');
    return page;
  };
  return new Map(found.map(({ sequence, ids }) => [sequence, ids.map(pageOf)]));
}
