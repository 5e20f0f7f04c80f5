import type { Area } from '../../../../objects/cell-address.ts';
import { foldName } from '../../../../runtime/tables/fold-name.ts';
import { isValue } from './cell-kind.ts';
import { filledRows, type Grid, oneLine, shorten, textOfCell } from './grid.ts';
import { isUnit } from './numbers.ts';
import {
  couldBeHeader,
  holdsOnlyLabels,
  isRemark,
  labelsOverValues,
  type RowShape,
  shapeOfRow,
  usualKinds,
} from './row-shape.ts';

export interface Header {
  /** The rows whose cells, joined, name the columns. None when the table starts with data. */
  rows: number[];
  /** A row of units below them. */
  unitRow?: number | undefined;
  /** The first row after all these. */
  end: number;
  /** Whether the reading is a guess that the user should hear of. */
  doubtful?: boolean;
}

const SAMPLE_ROWS = 120;
const ROWS_BELOW = 20;
const MAX_HEADER_ROWS = 4;
const MAX_NAME_LENGTH = 200;

/** The merged cells that start in a row. */
const mergesIn = (grid: Grid, { row, cells }: RowShape): Area[] =>
  grid.merges.filter(({ top, left }) => top === row && cells.some(({ column }) => column === left));

const hasRepeats = ({ cells }: RowShape): boolean => new Set(cells.map(({ text }) => text)).size < cells.length;

/** Whether `upper` holds group names, and `lower` the names within each group. */
function isTwoTiered(grid: Grid, upper: RowShape, lower: RowShape, width: number): boolean {
  if (lower.row !== upper.row + 1 || isRemark(upper)) return false;
  const first = lower.cells[0]?.column ?? 0;
  const merges = mergesIn(grid, upper);
  const isTitle =
    upper.cells.length === 1 &&
    (upper.cells[0]?.column ?? 0) <= first &&
    !merges.some(({ right }) => right < (lower.cells.at(-1)?.column ?? 0) && hasRepeats(lower));
  if (isTitle) return false;
  if (merges.some(({ bottom }) => bottom > upper.row)) return true;
  if (
    merges.some(({ left, right }) => lower.cells.filter(({ column }) => column >= left && column <= right).length > 1)
  ) {
    return !merges.every(({ left, right }) => right - left + 1 >= width);
  }
  const fillsBlank = upper.cells.some(({ column }) => !lower.cells.some((cell) => cell.column === column));
  return (
    upper.cells.length > 1 &&
    (hasRepeats(lower) || (fillsBlank && upper.cells.length < width && lower.cells.length * 2 >= width))
  );
}

const bracketed = (text: string): string | undefined => /^[([](.{0,20})[)\]]$/.exec(text)?.[1];

function isUnitRow(shape: RowShape, below: RowShape[]): boolean {
  const kinds = usualKinds(below);
  const overValues = shape.cells.filter(({ column, kind }) => kind === 'label' && isValue(kinds.get(column)));
  const units = overValues.filter(({ text }) => isUnit(text) || bracketed(text) !== undefined);
  // Beside `out` or `max`, these are words and not inches or minutes.
  const areWords = units.length < overValues.length && units.every(({ text }) => text === 'in' || text === 'min');
  // A dash stands for no unit. A whole row of them is no record either.
  const isPlaceholder = shape.cells.length > 1 && shape.cells.every(({ text }) => /^(?:-+|[([]-[)\]])$/.test(text));
  return (
    isPlaceholder || (holdsOnlyLabels(shape) && !areWords && units.length > 0 && units.length * 2 >= overValues.length)
  );
}

/** Whether the row's numbers count up, as in `region,1,2,3`, while those below do not. */
function countsUp(shape: RowShape): boolean {
  const numbers = shape.cells.filter(({ kind }) => isValue(kind)).map(({ text }) => Number(text));
  const step = (numbers[1] ?? 0) - (numbers[0] ?? 0);
  const enough = numbers.length > 2 || (numbers.length === 2 && step === 1 && shape.cells.length > 2);
  return enough && step > 0 && numbers.every((number, index) => number === (numbers[0] ?? 0) + index * step);
}

/** The first rows of a region, with what can be asked of each by its index. */
function sampleOf(grid: Grid, region: Area) {
  const rows = filledRows(grid, region, SAMPLE_ROWS).map((row) => shapeOfRow(grid, row, region));
  const widths = rows.filter((shape) => !isRemark(shape)).map(({ cells }) => cells.length);
  const wide = widths.filter((width) => width > 1).sort((a, b) => a - b);
  const width = wide[Math.floor(wide.length * 0.6)] ?? 1;
  const below = (index: number) => rows.slice(index + 1, index + 1 + ROWS_BELOW);
  const namesColumns = (index: number): boolean => {
    const shape = rows[index];
    if (!shape) return false;
    const labels = labelsOverValues(shape, usualKinds(below(index)));
    return couldBeHeader(shape, below(index)) || (labels > 0 && shape.cells[0]?.kind === 'label');
  };
  const namesValues = (index: number): boolean => {
    const shape = rows[index];
    if (!shape || !couldBeHeader(shape, below(index))) return false;
    const kinds = usualKinds(below(index));
    return shape.cells.some(({ column, kind }) => kind !== 'empty' && isValue(kinds.get(column)));
  };

  return { rows, width, below, namesColumns, namesValues };
}

type Sample = ReturnType<typeof sampleOf>;

/** The index of the row that names the columns, or else of the first row of data. It is -1 if there is neither. */
function startOfTable({ rows, width, below, namesColumns, namesValues }: Sample): number {
  const isBroad = (shape: RowShape) =>
    !isRemark(shape) &&
    (shape.cells.length * 2 > width || shape.cells.length > 3) &&
    shape.cells.length >= Math.min(width, 2);
  let start = rows.findIndex(isBroad);
  let first = rows[start];
  if (!first) return -1;

  // A narrow header, such as `,value`, stands over data that is broader than it.
  const before = rows[start - 1];
  if (
    before?.row === first.row - 1 &&
    !namesColumns(start) &&
    !countsUp(first) &&
    namesValues(start - 1) &&
    (before.cells.length > 1 || before.cells[0]?.column !== first.cells[0]?.column)
  ) {
    [start, first] = [start - 1, before];
  }
  // Details of an export, or group names, may stand right above a broader row that names the columns.
  const better = rows.findIndex(
    (shape, index) =>
      index > start &&
      index <= start + ROWS_BELOW &&
      rows.slice(start, index).every(({ cells }) => cells.length < shape.cells.length) &&
      shape.cells.length >= width &&
      (namesValues(index) || (holdsOnlyLabels(shape) && !holdsOnlyLabels(rows[index - 1] ?? shape))),
  );
  if (rows[better] && !isUnitRow(rows[better], below(better))) [start, first] = [better, rows[better]];
  const second = rows[start + 1];
  const isUnderTitle =
    second && width === 1 && holdsOnlyLabels(first) && holdsOnlyLabels(second) && namesValues(start + 1);
  return isUnderTitle ? start + 1 : start;
}

/** Finds the header of the table in a region, below its titles. A region with one cell to a row starts at its top. */
export function findHeader(grid: Grid, region: Area): Header | undefined {
  const sample = sampleOf(grid, region);
  const { rows, width, below, namesColumns, namesValues } = sample;
  const start = startOfTable(sample);
  const first = rows[start];
  if (!first) return undefined;
  if (!namesColumns(start)) {
    const isScale = countsUp(first) && !below(start).slice(0, 2).some(countsUp);
    return { rows: isScale ? [first.row] : [], end: first.row + (isScale ? 1 : 0), doubtful: true };
  }

  const tiers = [first];
  for (let index = start - 1; tiers.length < MAX_HEADER_ROWS; index--) {
    const [upper, lower] = [rows[index], rows[index + 1]];
    if (!upper || !lower || !isTwoTiered(grid, upper, lower, width)) break;
    tiers.unshift(upper);
  }
  let last = start;
  for (; tiers.length < MAX_HEADER_ROWS; last++) {
    const [upper, lower] = [rows[last], rows[last + 1]];
    if (!upper || !lower || isUnitRow(lower, below(last + 1))) break;
    const isMerged = mergesIn(grid, upper).length > 0 && holdsOnlyLabels(lower);
    const isGrouped = namesValues(last + 1) && hasRepeats(upper) && lower.row === upper.row + 1;
    if (!isGrouped && !((isMerged || namesValues(last + 1)) && isTwoTiered(grid, upper, lower, width))) break;
    tiers.push(lower);
  }
  const next = rows[last + 1];
  const unitRow = next && isUnitRow(next, below(last + 1)) ? next.row : undefined;
  return { rows: tiers.map(({ row }) => row), unitRow, end: (unitRow ?? rows[last]?.row ?? first.row) + 1 };
}

/** The text over each column in one row of a header. */
function tierOf(grid: Grid, row: number, columns: number[]): string[] {
  const cells = grid.cells(row);
  const merges = grid.merges.filter(({ top, bottom }) => top <= row && row <= bottom);
  return columns.map((column) => {
    const merge = merges.find(({ left, right }) => left <= column && column <= right);
    return oneLine(textOfCell(merge ? grid.cells(merge.top)[merge.left] : cells[column]));
  });
}

/**
 * Spreads each group name over the columns up to the next, or back to the one before where names end their groups.
 * A name with nothing in the `lowest` row below it is a column's own.
 */
function spread(groups: string[], lowest: string[]): string[] {
  const order = [...groups.keys()];
  if (groups.at(-1) && lowest.at(-1) && !groups.at(-2) && lowest.indexOf(lowest.at(-1) ?? '') < lowest.length - 1) {
    order.reverse();
  }
  const names = [...groups];
  let group = '';
  for (const at of order) {
    if (!lowest[at]) group = '';
    else names[at] = group = groups[at] || group;
  }
  return names;
}

/** SQLite renames a result column that is called `true` or `false`. */
const RESERVED_NAMES = ['true', 'false'];

/** One distinct name for each column: `column_3` for a blank, and `total_2` for a repeat. */
export function columnNames(grid: Grid, header: Header, columns: number[]): string[] {
  const lowest = header.rows.slice(-1).flatMap((row) => tierOf(grid, row, columns));
  const named = lowest.filter(Boolean);
  const needsGroups = new Set(named).size < named.length;
  const tiers = header.rows.map((row) => {
    const isMerged = grid.merges.some(({ top, bottom }) => top <= row && row <= bottom);
    return needsGroups && !isMerged ? spread(tierOf(grid, row, columns), lowest) : tierOf(grid, row, columns);
  });
  const written = columns.map((_, index) =>
    shorten([...new Set(tiers.map((tier) => tier[index]).filter(Boolean))].join(' '), MAX_NAME_LENGTH),
  );
  const wanted = new Set(written.map(foldName));
  const taken = new Set(RESERVED_NAMES);
  return written.map((text, index) => {
    const base = text || `column_${index + 1}`;
    let name = base;
    for (let count = 2; taken.has(foldName(name)) || (name !== text && wanted.has(foldName(name))); count++)
      name = `${base}_${count}`;
    taken.add(foldName(name));
    return name;
  });
}

export function columnUnits(grid: Grid, { unitRow }: Header, columns: number[]): (string | undefined)[] {
  const cells = unitRow === undefined ? [] : grid.cells(unitRow);
  return columns.map((column) => {
    const text = oneLine(textOfCell(cells[column]));
    return (bracketed(text) ?? text).replace(/^-+$/, '') || undefined;
  });
}
