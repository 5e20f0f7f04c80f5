import type { Area } from '../../../../objects/cell-address.ts';
import type { Formula } from '../../../../objects/kinds/table.ts';

/** A cell as its file holds it. Only a workbook holds anything but text. */
export type GridCell = null | string | number | boolean | { date: string } | { amount: number; unit: string };

/** A sheet, or a whole CSV file. Rows and columns count from 0. */
export interface Grid {
  readonly height: number;
  /** The columns of a row that hold something, in rising order. Cheaper than `cells`. */
  filled(row: number): readonly number[];
  /** The row from column 0. It may stop at its last cell, or at column `last`. */
  cells(row: number, last?: number): GridCell[];
  /** By column. */
  formulas(row: number): ReadonlyMap<number, Formula> | undefined;
  /** Sorted by their top row. */
  readonly merges: readonly Area[];
  /** Only a CSV file has one. */
  readonly delimiter?: string;
  /** Of a CSV file's record, empty ones included. */
  fieldCount?(row: number): number;
}

/** A spreadsheet shows 15 digits, so 0.1 + 0.2 reads 0.3. */
const textOfNumber = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));

export function textOfCell(cell: GridCell | undefined): string {
  if (typeof cell === 'string') return cell;
  if (cell === null || cell === undefined) return '';
  if (typeof cell === 'boolean') return String(cell);
  if (typeof cell === 'number') return textOfNumber(cell);
  return 'date' in cell ? cell.date : textOfNumber(cell.amount);
}

export const oneLine = (text: string): string => text.replace(/[\s\0]+/g, ' ').trim();

/** Shortens a value for a message, never inside a character. */
export const shorten = (text: string, length = 40): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

export function filledWithin(
  grid: Grid,
  row: number,
  { left, right }: Pick<Area, 'left' | 'right'>,
): readonly number[] {
  const all = grid.filled(row);
  if ((all[0] ?? left) >= left && (all.at(-1) ?? right) <= right) return all;
  return all.filter((column) => column >= left && column <= right);
}

/** The first `limit` rows of `area` that hold something. */
export function filledRows(grid: Grid, area: Area, limit = Number.POSITIVE_INFINITY): number[] {
  const rows: number[] = [];
  for (let row = area.top; row <= area.bottom && rows.length < limit; row++) {
    if (filledWithin(grid, row, area).length > 0) rows.push(row);
  }
  return rows;
}

/** The columns of `area` that hold something in one of `rows`, in rising order. */
export function filledColumns(grid: Grid, rows: Iterable<number>, area: Area): number[] {
  const columns = new Set<number>();
  let previous: readonly number[] | undefined;
  for (const row of rows) {
    const filled = filledWithin(grid, row, area);
    if (filled !== previous) for (const column of filled) columns.add(column);
    previous = filled;
  }
  return [...columns].sort((a, b) => a - b);
}

const MAX_SHARED_LISTS = 4096;

/** Lets the rows of one shape share one list of filled columns. */
export class FilledLists {
  /** By a hash of the list. Two that collide only cost a copy. */
  readonly #known = new Map<number, readonly number[]>();

  /** Does not keep `filled`, so the caller may use it again. */
  share(filled: readonly number[]): readonly number[] {
    let hash = 0;
    for (const column of filled) hash = (Math.imul(hash, 31) + column + 1) | 0;
    const known = this.#known.get(hash);
    if (known?.length === filled.length && known.every((column, index) => column === filled[index])) return known;
    if (this.#known.size === MAX_SHARED_LISTS) this.#known.clear();
    const copy = [...filled];
    this.#known.set(hash, copy);
    return copy;
  }
}
