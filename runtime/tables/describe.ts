import { cellAddress, columnLetters, formulaText } from '../../objects/cell-address.ts';
import type { Cell, Column, Table } from '../../objects/kinds/table.ts';
import type { Link } from '../../objects/link.ts';
import { baseName } from '../../objects/names.ts';
import type { Objects } from '../../objects/reader.ts';
import type { Locator, Provenance } from '../contracts/common.ts';
import type { LoreTable, QueryValue, TableDescription } from '../contracts/tables.ts';
import type { SearchIndex } from '../projection/search-index.ts';
import { standingOfDocument } from '../search/passages.ts';
import { findSource } from '../sources/find-source.ts';
import { locatorOf } from '../sources/locator.ts';
import { firstPage, sourceRows } from './pages.ts';
import { type CataloguedTable, findTable, tablesOf } from './table-catalogue.ts';

const SAMPLE_ROWS = 5;
const MAX_SAMPLE_LENGTH = 200;

export const locatorOfTable = (path: string, { sheet, cellRange }: Pick<Table, 'sheet' | 'cellRange'>): Locator => ({
  ...locatorOf(path),
  ...(sheet !== undefined && { sheet }),
  cellRange,
});

const columnOf = ({ name, type, nullable, unit }: Column) => ({ name, type, nullable, ...(unit && { unit }) });

const summaryOf = ({ sqlName, path, document }: CataloguedTable, table: Table): LoreTable => ({
  id: sqlName,
  artifactId: path,
  name: table.title ?? table.sheet ?? baseName(path).replace(/(?<=.)\.[^.]*$/, ''),
  ...(table.sheet !== undefined && { sheet: table.sheet }),
  sqlName,
  columns: table.columns.map(columnOf),
  rowCount: table.rowCount,
  locator: locatorOfTable(path, table),
  ...standingOfDocument(document),
});

export async function listTables(index: SearchIndex, objects: Objects): Promise<LoreTable[]> {
  return Promise.all((await tablesOf(index)).map(async (found) => summaryOf(found, await objects.read(found.link))));
}

function shortValue(cell: Cell): QueryValue {
  if (typeof cell === 'boolean') return Number(cell);
  const isLong = typeof cell === 'string' && cell.length > MAX_SAMPLE_LENGTH;
  return isLong ? `${cell.slice(0, MAX_SAMPLE_LENGTH).toWellFormed()}…` : cell;
}

export const sampleOf = (rows: Cell[][] | undefined, count: number): QueryValue[][] =>
  (rows ?? []).slice(0, count).map((row) => row.map(shortValue));

export async function describeTable(
  index: SearchIndex,
  objects: Objects,
  build: Link<'build'>,
  name: string,
): Promise<Omit<TableDescription, keyof Provenance>> {
  const found = findTable(await tablesOf(index), name);
  const table = await objects.read(found.link);
  const page = await firstPage(objects, table);
  const rowNumbers = page ? sourceRows(page, table.firstRow) : [];

  const columns = table.columns.map((column, at) => {
    const { common, ...statistics } = column.statistics;
    const [row = 0, , formula] = page?.formulas?.find(([, holder]) => holder === at) ?? [];
    const sourceRow = (rowNumbers[row] ?? 1) - 1;
    const sourceColumn = column.position - 1;
    return {
      ...columnOf(column),
      sourceColumn: columnLetters(sourceColumn),
      statistics: { ...statistics, ...(common && { common: common.map(([value, count]) => ({ value, count })) }) },
      ...(formula && {
        formula: { cell: cellAddress(sourceRow, sourceColumn), text: formulaText(formula, sourceRow) },
      }),
    };
  });
  return {
    ...summaryOf(found, table),
    aliases: found.aliases,
    columns,
    sample: sampleOf(page?.rows, SAMPLE_ROWS),
    warnings: (await findSource(objects, build, found.path)).artifact.warnings,
  };
}
