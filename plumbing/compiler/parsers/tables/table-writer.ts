import { type Area, cellAddress, formulaText, rangeOf } from '../../../../objects/cell-address.ts';
import type { Cell, Formula, Table } from '../../../../objects/kinds/table.ts';
import type { ObjectWriter } from '../../../../objects/writer.ts';
import { ColumnSurvey } from './column-survey.ts';
import { type ColumnReading, markProvenBy, readingOfColumn } from './column-type.ts';
import { type Grid, type GridCell, oneLine, shorten } from './grid.ts';
import { columnNames, columnUnits } from './header.ts';
import type { Layout } from './layout.ts';
import { optionsOfColumn, type SheetOptions } from './options.ts';
import { PageWriter } from './page-writer.ts';
import { StatisticsCollector } from './statistics.ts';

export interface TableContext {
  grid: Grid;
  sheet: string | undefined;
  options: SheetOptions;
  warn(code: string, message: string): void;
}

export interface ImportedTable {
  table: Table;
  sample: Cell[][];
  /** For each column that has formulas, the first one, with its address. */
  firstFormulas: (string | undefined)[];
}

const SAMPLE_ROWS = 3;

/** Visits each data row. A label or date merged down several rows is repeated in each; a number counts once. */
function forEachRow(grid: Grid, { rows, area }: Layout, visit: (cells: GridCell[], row: number) => void): void {
  const tall = grid.merges.filter(
    ({ top, bottom, left }) => bottom > top && top >= (rows[0] ?? 0) && left >= area.left && left <= area.right,
  );
  const open = new Map<number, { merge: Area; value: GridCell }>();
  let next = 0;
  for (const row of rows) {
    const cells = grid.cells(row, area.right);
    for (let merge = tall[next]; merge && merge.top <= row; merge = tall[++next]) {
      const value = grid.cells(merge.top, merge.left)[merge.left] ?? null;
      const isAmount = typeof value === 'number' || (typeof value === 'object' && value !== null && 'amount' in value);
      if (!isAmount) open.set(merge.left, { merge, value });
    }
    if (open.size > 0) {
      for (const [column, { merge, value }] of open) {
        if (merge.bottom < row) open.delete(column);
        else cells[column] ??= value;
      }
    }
    visit(cells, row);
  }
}

function readColumns(layout: Layout, names: string[], { grid, sheet, options, warn }: TableContext) {
  const columns = layout.columns.map((position, index) => {
    const name = names[index] ?? '';
    const own = optionsOfColumn(options, name);
    return { name, position, options: own, survey: new ColumnSurvey(own.missing) };
  });
  forEachRow(grid, layout, (cells, row) => {
    for (const { position, survey } of columns) survey.add(cells[position] ?? null, row);
  });
  const proven = new Set(columns.flatMap(({ survey }) => markProvenBy(survey) ?? []));
  return columns.map(({ name, position, options, survey }) => {
    const reading: ColumnReading = readingOfColumn(survey, {
      name,
      options,
      provenMark: proven.size === 1 ? [...proven][0] : undefined,
      pointIsUsual: grid.delimiter === ',',
      label: `Column "${name}"${sheet === undefined ? '' : ` of sheet "${sheet}"`}`,
      quote: ({ text, row }) => `"${shorten(oneLine(text))}" (${cellAddress(row, position)})`,
      warn,
    });
    return { name, position, reading, statistics: new StatisticsCollector(reading.type) };
  });
}

/** Reads a table twice: once to settle the types of its columns, and once to store its pages. */
export function importTable(objects: ObjectWriter, layout: Layout, context: TableContext): ImportedTable {
  const { grid } = context;
  const columns = readColumns(layout, columnNames(grid, layout.header, layout.columns), context);
  const pages = new PageWriter(objects);
  const sample: Cell[][] = [];
  const firstFormulas: (string | undefined)[] = [];
  let expected = layout.header.end;
  forEachRow(grid, layout, (source, row) => {
    const written = grid.formulas(row);
    const formulas: [number, Formula][] | undefined = written && [];
    const cells = columns.map(({ position, reading, statistics }, index) => {
      const raw = source[position] ?? null;
      const cell = raw === null ? null : reading.convert(raw);
      statistics.add(cell);
      const formula = written?.get(position);
      if (formula) {
        formulas?.push([index, formula]);
        if (statistics.formulas++ === 0)
          firstFormulas[index] = `${cellAddress(row, position)} ${formulaText(formula, row)}`;
      }
      return cell;
    });
    pages.add({ cells, gap: row - expected, formulas });
    if (sample.length < SAMPLE_ROWS) sample.push(cells);
    expected = row + 1;
  });

  const units = columnUnits(grid, layout.header, layout.columns);
  const table: Table = {
    type: 'table',
    sheet: context.sheet,
    title: layout.title,
    name: context.options.table,
    cellRange: rangeOf(layout.area),
    firstRow: layout.header.end + 1,
    columns: columns.map(({ name, position, reading, statistics: collector }, index) => {
      const statistics = collector.finish();
      return {
        name,
        type: reading.type,
        nullable: statistics.nulls > 0,
        unit: reading.unit ?? units[index],
        position: position + 1,
        statistics,
      };
    }),
    rowCount: layout.rows.length,
    rows: pages.finish(),
  };
  return { table, sample, firstFormulas };
}
