import type { Area } from '../../../../objects/cell-address.ts';
import { pastLimit } from '../parser.ts';
import { isValue } from './cell-kind.ts';
import { filledColumns, filledRows, filledWithin, type Grid } from './grid.ts';
import { MAX_TABLES } from './limits.ts';
import {
  couldBeHeader,
  holdsOnlyLabels,
  isRemark,
  labelsOverValues,
  type RowShape,
  sameText,
  shapeOfRow,
  usualKinds,
} from './row-shape.ts';

const SAMPLE_ROWS = 12;

/** The runs of rows that empty rows keep apart. */
function* bandsOf(grid: Grid, area: Area): Generator<Area> {
  let top = area.top;
  for (let row = area.top; row <= area.bottom + 1; row++) {
    if (row <= area.bottom && filledWithin(grid, row, area).length > 0) continue;
    if (row > top) yield { ...area, top, bottom: row - 1 };
    top = row + 1;
  }
}

const sampleOf = (grid: Grid, area: Area): RowShape[] =>
  filledRows(grid, area, SAMPLE_ROWS).map((row) => shapeOfRow(grid, row, area));
const isWide = ({ cells }: RowShape): boolean => cells.length > 1;

/** Bands that belong together, with the first of their rows that hold more than one cell. */
interface Section {
  area: Area;
  wide: RowShape[];
  /** How many rows of a single cell end the section. */
  loose: number;
}

function continuesList(grid: Grid, section: Section, band: Area, rows: RowShape[]): boolean {
  const last = shapeOfRow(grid, section.area.bottom, band).cells[0];
  const first = rows[0]?.cells[0];
  const sameKind = isValue(first?.kind) || !isValue(last?.kind);
  return !rows.some(isWide) && first?.column === last?.column && sameKind && band.top - section.area.bottom === 2;
}

/** Whether a band goes on with the table above it, as after an empty row, or starts something new. */
function continues(grid: Grid, section: Section, band: Area, rows: RowShape[]): boolean {
  if (section.wide.length === 0) return continuesList(grid, section, band, rows);
  const [first, ...rest] = rows.filter(isWide);
  if (!first) return rows.length < 4 || !isValue(rows[1]?.cells[0]?.kind) || isValue(rows[0]?.cells[0]?.kind);

  const titled = first !== rows[0] || section.loose > 0;
  const header = section.wide.find((shape) => sameText(shape, first) && holdsOnlyLabels(shape));
  // A report printed to a CSV file repeats its header on each page.
  if (header) return grid.delimiter !== undefined && !titled;

  const known = new Set(section.wide.flatMap(({ cells }) => cells.map(({ column }) => column)));
  const outside = first.cells.filter(({ column }) => !known.has(column)).length;
  if (outside * 2 > first.cells.length || isRemark(first)) return false;
  if (section.wide.some((shape) => sameText(shape, first)) && couldBeHeader(first, rest)) return false;
  if (!couldBeHeader(first, rest)) return outside === 0 || !section.wide.every(isRemark);

  const above = usualKinds(section.wide.slice(1));
  if (rest.length > 0 && (outside > 0 || labelsOverValues(first, usualKinds(rest)) > 0)) return false;
  if (labelsOverValues(first, above) > 0) return rest.length === 0 && first.cells.length === known.size;
  // Years or dates that fit the table above are data.
  if (!holdsOnlyLabels(first))
    return section.wide.length === 1 || !couldBeHeader(first, section.wide.slice(1)) || first.cells.length < 3;
  const allWords = ![...above.values()].some(isValue);
  const narrower = rest.length > 0 && [first, ...rest].every(({ cells }) => cells.length < known.size);
  const apart = band.top - section.area.bottom > 2 || titled || narrower;
  return !(allWords && apart && rest.length > 0 && section.wide.length > 1);
}

function sectionsOf(grid: Grid, area: Area): Area[] {
  const sections: Area[] = [];
  let open: Section | undefined;
  for (const band of bandsOf(grid, area)) {
    const rows = sampleOf(grid, band);
    if (!open || !continues(grid, open, band, rows)) {
      open = { area: band, wide: [], loose: 0 };
      sections.push(band);
    }
    open.area.bottom = band.bottom;
    open.wide.push(...rows.filter(isWide).slice(0, SAMPLE_ROWS - open.wide.length));
    open.loose = rows.some(isWide) ? 0 : open.loose + rows.length;
  }
  return sections;
}

/** A run of filled columns, with the rows from its first of several cells to its last. */
interface Stripe extends Area {
  names: string[];
}

function stripesOf(grid: Grid, section: Area): Stripe[] {
  const rows = filledRows(grid, section);
  // A title may stand in a spacer column, or left of the table.
  const columns = filledColumns(
    grid,
    rows.filter((row) => filledWithin(grid, row, section).length > 1),
    section,
  );
  const runs: Area[] = [];
  for (const column of columns) {
    const run = runs.at(-1);
    if (run?.right === column - 1) run.right = column;
    else runs.push({ ...section, left: column, right: column });
  }
  if (runs.length < 2) return [];
  return runs.map((run) => {
    const least = run.right > run.left ? 2 : 1;
    const counts = (row: number) =>
      filledWithin(grid, row, run).length >= least && filledWithin(grid, row, section).length > 1;
    const top = rows.find(counts) ?? section.top;
    const names = shapeOfRow(grid, top, run).cells.map(({ text }) => text);
    return { ...run, top, bottom: rows.findLast(counts) ?? top, names };
  });
}

/** Whether only a spacer column parts `next` from `table`. */
function isSameTable(grid: Grid, table: Stripe, next: Stripe): boolean {
  const isClose = next.left - table.right === 2 || grid.delimiter !== undefined;
  const offset = Math.abs(next.top - table.top);
  // A column of labels may have no header, and a column of remarks may end early.
  if (table.left === table.right) return (isClose || offset === 0) && offset <= 2 && table.bottom >= next.bottom - 1;
  if (next.left === next.right && offset === 0) return isClose && next.bottom > next.top;
  const repeatsLabels = grid.delimiter === undefined && next.names[0] === table.names[0];
  return isClose && offset <= 1 && next.bottom === table.bottom && !repeatsLabels;
}

function sideBySide(grid: Grid, section: Area): Area[] {
  const tables: Stripe[] = [];
  for (const stripe of stripesOf(grid, section)) {
    const table = tables.at(-1);
    if (!table || !isSameTable(grid, table, stripe)) tables.push(stripe);
    else
      Object.assign(table, {
        right: stripe.right,
        top: table.left === table.right ? stripe.top : table.top,
        bottom: Math.max(table.bottom, stripe.bottom),
      });
  }
  return tables.map(({ left, right }) => ({ ...section, left, right }));
}

/** Splits `area` at empty rows and columns into regions that each hold one table at most, with its titles and notes. */
export function findRegions(grid: Grid, area: Area): Area[] {
  const regions: Area[] = [];
  let splits = 0;
  const visit = (within: Area): void => {
    for (const section of sectionsOf(grid, within)) {
      const parts = sideBySide(grid, section);
      if (parts.length < 2) regions.push(section);
      else if (++splits > MAX_TABLES) throw pastLimit(MAX_TABLES, 'tables');
      else parts.forEach(visit);
    }
  };
  visit(area);
  return regions;
}
