import { type Area, formulaText } from '../../../../objects/cell-address.ts';
import type { Column } from '../../../../objects/kinds/table.ts';
import { type Grid, oneLine, shorten, textOfCell } from './grid.ts';
import type { Layout } from './layout.ts';
import type { ImportedTable } from './table-writer.ts';

/** Lines of text that stand for an area of a sheet. */
export interface SheetText {
  area: Area;
  lines: string[];
}

const MAX_SAMPLE_CELL_LENGTH = 80;
const MAX_SAMPLE_COLUMNS = 30;
/** Keeps the range that cites a long run of loose rows narrow enough to be useful. */
const MAX_LOOSE_ROWS = 40;

function describeColumn({ name, type, unit, statistics: { min, max } }: Column, formula: string | undefined): string {
  const facts = [
    type,
    unit && `in ${unit}`,
    min !== undefined && min !== max && `${min} to ${max}`,
    formula && `formulas such as ${oneLine(formula)}`,
  ];
  return `- ${name} (${facts.filter(Boolean).join(', ')})`;
}

/** What a reader needs to judge a table: its place, its columns and its first rows. */
export function describeTable({ table, sample, firstFormulas }: ImportedTable): string[] {
  const rows = table.rowCount === 1 ? '1 row' : `${table.rowCount} rows`;
  const line = (cells: unknown[]) =>
    `| ${cells
      .slice(0, MAX_SAMPLE_COLUMNS)
      .map((cell) => shorten(oneLine(String(cell ?? '')), MAX_SAMPLE_CELL_LENGTH).replaceAll('|', '\\|'))
      .join(' | ')} |`;
  const names = table.columns.map(({ name }) => name);
  return [
    `Table ${table.title ? `${table.title} ` : ''}at ${table.cellRange}, with ${rows} and these columns:`,
    ...table.columns.map((column, index) => describeColumn(column, firstFormulas[index])),
    ...(sample.length > 0 ? ['', line(names), line(names.map(() => '---')), ...sample.map(line)] : []),
  ];
}

/** Every cell that no table holds: titles, notes, totals and stray values. One line stands for one row. */
export function looseText(grid: Grid, layouts: Layout[]): SheetText[] {
  const cursors = layouts.map(({ area, header, rows }) => ({ area, taken: [...header.rows, ...rows], next: 0 }));
  const texts: SheetText[] = [];
  let open: SheetText | undefined;
  for (let row = 0; row < grid.height; row++) {
    let loose = grid.filled(row);
    if (loose.length === 0) continue;
    for (const cursor of cursors) {
      if (cursor.taken[cursor.next] !== row) continue;
      if (cursor.next++ === 0) open = undefined;
      const { left, right } = cursor.area;
      const isInside = (loose[0] ?? left) >= left && (loose.at(-1) ?? right) <= right;
      loose = isInside ? [] : loose.filter((column) => column < left || column > right);
    }
    const [left, right] = [loose[0], loose.at(-1)];
    if (left === undefined || right === undefined) continue;

    const cells = grid.cells(row);
    const shown = loose.map((column) => {
      const formula = grid.formulas(row)?.get(column);
      return oneLine(textOfCell(cells[column]) + (formula ? ` (${formulaText(formula, row)})` : ''));
    });
    if (!open || open.lines.length >= MAX_LOOSE_ROWS) {
      open = { area: { top: row, bottom: row, left, right }, lines: [] };
      texts.push(open);
    }
    open.area = {
      top: open.area.top,
      bottom: row,
      left: Math.min(left, open.area.left),
      right: Math.max(right, open.area.right),
    };
    open.lines.push(shown.join(' | '));
  }
  return texts;
}
