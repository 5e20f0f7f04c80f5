import { type Area, areaOfRange } from '../../../../objects/cell-address.ts';
import { UnreadableFile } from '../parser.ts';
import { type DataRows, findDataRows } from './data-rows.ts';
import { filledColumns, filledRows, filledWithin, type Grid } from './grid.ts';
import { findHeader, type Header } from './header.ts';
import { MAX_SHEET_COLUMNS } from './limits.ts';
import type { SheetOptions } from './options.ts';
import { findRegions } from './regions.ts';
import { isRemark, labelsOverValues, shapeOfRow, usualKinds } from './row-shape.ts';

/** A table that a workbook declares. Its area leaves out its totals row. */
export interface DeclaredTable {
  title: string;
  area: Area;
  hasHeader: boolean;
}

/** Where one table lies in a grid. */
export interface Layout extends DataRows {
  title?: string;
  header: Header;
  /** Without spacer columns. */
  columns: number[];
  area: Area;
}

/** A block of a few rows beside a real table is more likely its cover details than a table. */
const MAX_COVER_ROWS = 15;
const MAX_LIST_ITEM_LENGTH = 80;

function layoutOf(grid: Grid, within: Area, header: Header, data: DataRows): Layout | undefined {
  const all = header.rows.concat(data.rows);
  const columns = filledColumns(grid, all, within);
  const [top, bottom, left, right] = [all[0], all.at(-1), columns[0], columns.at(-1)];
  if (top === undefined || bottom === undefined || left === undefined || right === undefined) return undefined;
  return { ...data, header, columns, area: { top, bottom, left, right } };
}

const headerAt = (row: number | 'none', area: Area): Header =>
  row === 'none' ? { rows: [], end: area.top } : { rows: [row], end: row + 1 };

function layoutByRule(grid: Grid, whole: Area, options: SheetOptions): Layout[] {
  const range = options.range === undefined ? undefined : areaOfRange(options.range);
  const area = range ? { ...range, bottom: Math.min(range.bottom, whole.bottom) } : whole;
  const row = typeof options.headerRow === 'number' ? options.headerRow - 1 : (options.headerRow ?? area.top);
  if (whole.bottom < 0) return [];
  if (row !== 'none' && filledWithin(grid, row, area).length === 0) {
    throw new UnreadableFile('broken', `a rule puts the header in row ${row + 1}, which is empty`);
  }
  const header = headerAt(row, area);
  const totals = options.totals ? options.totals === 'keep' : range !== undefined;
  const layout = layoutOf(
    grid,
    area,
    header,
    findDataRows(grid, area, header, { totals, notes: totals && range !== undefined }),
  );
  return layout ? [layout] : [];
}

const isInside = ({ top, left, bottom, right }: Area, row: number, column: number): boolean =>
  row >= top && row <= bottom && column >= left && column <= right;

/** The grid with some areas emptied. */
function without(grid: Grid, areas: Area[]): Grid {
  if (areas.length === 0) return grid;
  return {
    height: grid.height,
    merges: grid.merges,
    cells: (row, last) => grid.cells(row, last),
    formulas: (row) => grid.formulas(row),
    filled: (row) => grid.filled(row).filter((column) => !areas.some((area) => isInside(area, row, column))),
  };
}

/** Whether a block reads better as text: prose down one column, or pairs of a label and a value. */
function isText(grid: Grid, { header, rows, columns, area }: Layout, isLargest: boolean): boolean {
  const isCsv = grid.delimiter !== undefined;
  if (isCsv && isLargest) return false;
  if (rows.length + header.rows.length < 2 || (rows.length === 0 && !isLargest))
    return !(isLargest && columns.length > 1 && area.right - area.left < columns.length && header.rows.length > 0);
  if (rows.length > MAX_COVER_ROWS) return false;
  const shapes = filledRows(grid, area).map((row) => shapeOfRow(grid, row, area));
  const [first, ...rest] = shapes;
  const namesValues = first !== undefined && labelsOverValues(first, usualKinds(rest)) > 0;
  const hasGaps = area.bottom - area.top >= shapes.length;
  if (columns.length === 1) {
    const isProse = shapes.some(
      ({ cells }) => (cells[0]?.text.length ?? 0) > MAX_LIST_ITEM_LENGTH || /\w \w+[.:]$/.test(cells[0]?.text ?? ''),
    );
    return !namesValues && (isProse || hasGaps || rows.length < (isLargest ? 2 : 4) || isCsv);
  }
  if (shapes.filter(isRemark).length * 2 > shapes.length) return true;
  return (
    columns.length === 2 &&
    !isLargest &&
    (header.rows.length === 0 || (isCsv && (!namesValues || hasGaps) && rows.length < 3))
  );
}

/** Every table of a grid, in reading order. */
export function findTables(grid: Grid, declared: DeclaredTable[], options: SheetOptions): Layout[] {
  const whole = { top: 0, left: 0, bottom: grid.height - 1, right: MAX_SHEET_COLUMNS };
  if (options.range !== undefined || options.headerRow !== undefined) return layoutByRule(grid, whole, options);
  const totals = options.totals === 'keep';

  const stated = declared.flatMap(({ title, area: full, hasHeader }) => {
    const area = { ...full, bottom: Math.min(full.bottom, whole.bottom) };
    const header = headerAt(hasHeader ? area.top : 'none', area);
    const layout = layoutOf(grid, area, header, findDataRows(grid, area, header, { totals, notes: false }));
    return layout ? [{ ...layout, title }] : [];
  });
  const rest = without(
    grid,
    declared.map(({ area }) => area),
  );
  const found = findRegions(rest, whole).flatMap((region) => {
    const header = findHeader(rest, region);
    return (
      (header && layoutOf(rest, region, header, findDataRows(rest, region, header, { totals, notes: false }))) ?? []
    );
  });

  const sizeOf = ({ rows, columns }: Layout) => (rows.length + 1) * columns.length ** 2;
  const largest = [...stated, ...found].reduce<Layout | undefined>(
    (a, b) => (a && sizeOf(a) > sizeOf(b) ? a : b),
    undefined,
  );
  return [...stated, ...found.filter((layout) => !isText(rest, layout, layout === largest))].sort(
    (a, b) => a.area.top - b.area.top || a.area.left - b.area.left,
  );
}
