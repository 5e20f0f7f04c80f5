import type { Area } from '../../../../objects/cell-address.ts';
import { type CellKind, isValue, kindOfCell } from './cell-kind.ts';
import { filledWithin, type Grid, oneLine, textOfCell } from './grid.ts';

/** The filled cells of one row within an area, for judging whether it is a title, a header or data. */
export interface RowShape {
  row: number;
  cells: { column: number; text: string; kind: CellKind }[];
}

export function shapeOfRow(grid: Grid, row: number, area: Area): RowShape {
  const cells = grid.cells(row, area.right);
  const shapeOf = (column: number) => ({
    column,
    text: oneLine(textOfCell(cells[column])),
    kind: kindOfCell(cells[column]),
  });
  return { row, cells: filledWithin(grid, row, area).map(shapeOf) };
}

/** For each column, the kind of most of its cells in `rows`. */
export function usualKinds(rows: RowShape[]): Map<number, CellKind> {
  const kinds = new Map<number, CellKind>();
  const filled = rows.flatMap(({ cells }) => cells).filter(({ kind }) => kind !== 'empty');
  for (const [column, cells] of Map.groupBy(filled, (cell) => cell.column)) {
    const groups = [...Map.groupBy(cells, ({ kind }) => kind)];
    kinds.set(column, groups.reduce((a, b) => (b[1].length >= a[1].length ? b : a))[0]);
  }
  return kinds;
}

const isYear = (text: string): boolean => /^(?:1[89]|2[01])\d\d$/.test(text);

export const holdsOnlyLabels = ({ cells }: RowShape): boolean => cells.every(({ kind }) => !isValue(kind));

/** Whether the row's values could all be names of columns: years or dates over other things, as in `country,2023`. */
export function couldBeHeader(shape: RowShape, below: RowShape[]): boolean {
  const values = shape.cells.filter(({ kind }) => isValue(kind));
  return values.every(({ column, text, kind }) => {
    const under = below.flatMap(({ cells }) => cells.filter((cell) => cell.column === column && cell.kind !== 'empty'));
    if (under.length === 0) return values.length > 1 && (kind === 'date' || isYear(text));
    if (kind === 'date') return !under.some((cell) => cell.kind === 'date');
    return isYear(text) && under.filter((cell) => isYear(cell.text)).length * 2 <= under.length;
  });
}

/** How many of the row's labels stand in columns that otherwise hold values. */
export const labelsOverValues = ({ cells }: RowShape, kinds: Map<number, CellKind>): number =>
  cells.filter(({ column, kind }) => kind === 'label' && isValue(kinds.get(column))).length;

export const sameText = (a: RowShape, b: RowShape): boolean =>
  a.cells.length === b.cells.length &&
  a.cells.every(({ column, text }, index) => b.cells[index]?.column === column && b.cells[index].text === text);

/** A line such as `Exported:,2026-01-05`, or a comment. */
export function isRemark({ cells: [first, second] }: RowShape): boolean {
  const endsInColon = (text = '') => /[:：]$/.test(text);
  if (endsInColon(first?.text)) return second !== undefined && !endsInColon(second.text);
  return /^(?:#(?!\d) ?(?!of )[^ ]+ .|##|```)/.test(first?.text ?? '');
}
