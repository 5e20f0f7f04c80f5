import { OPERATIONS } from '../api/operations.ts';
import { fullestPage, pageOf } from './paging.ts';
import { asJson } from './text.ts';
import { tool } from './tool.ts';
import { windowed } from './windowed.ts';

export const listTables = tool({
  name: 'lore_list_tables',
  title: 'List tables',
  description:
    "Lists the tables read from the project's spreadsheets and CSV files, with their SQL names, columns and row " +
    'counts. Call it when a question is about figures, lists or records.',
  operation: OPERATIONS.listTables,
  hidden: ['limit'],
  answer: windowed(
    ({ tables }) => tables,
    ({ tables }, count) => ({ tables: tables.slice(0, count) }),
  ),
});

export const describeTable = tool({
  name: 'lore_describe_table',
  title: 'Describe a table',
  description:
    "Gives a table's column types, units, ranges, common values and first rows. Call it before lore_query_table, " +
    'so that the query uses the names and values that are really there.',
  operation: OPERATIONS.describeTable,
  async answer({ ask, request, offset, budget }) {
    const table = await ask(request);
    const size = Math.max(0, table.columns.length - offset);
    return fullestPage(size, budget, (count) => {
      const cut = <Item>(items: Item[]) => items.slice(offset, offset + count);
      const page = { ...table, columns: cut(table.columns), sample: table.sample.map(cut) };
      return pageOf(page, count < size ? offset + count : undefined, asJson);
    });
  },
});

export const queryTable = tool({
  name: 'lore_query_table',
  title: 'Query tables',
  description:
    'Runs one read-only SQLite SELECT over the tables. Use it for exact lookups, filters, counts, totals and joins, ' +
    'which search cannot give. Aggregate in SQL instead of fetching many rows.',
  operation: OPERATIONS.queryTable,
  hidden: ['table'],
  async answer({ ask, request, offset, budget }) {
    const result = await ask(request);
    const rows = result.rows.slice(offset);
    return fullestPage(rows.length, budget, (count) => {
      const isCut = count < rows.length;
      const page = { ...result, rows: rows.slice(0, count), truncated: isCut || result.truncated };
      return pageOf(page, isCut ? offset + count : undefined, asJson);
    });
  },
});
