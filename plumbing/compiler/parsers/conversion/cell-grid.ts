import { UnreadableFile } from '../parser.ts';
import { table } from './markdown-syntax.ts';

const MAX_TABLE_CELLS = 2_000_000;
const MAX_COLUMN_SPAN = 1000;
const MAX_REPEATED_CHARACTERS = 200;

export interface Cell {
  text: string;
  columns?: number;
  rows?: number;
  /** The cell is the lower part of the one above it. */
  continues?: boolean;
}

const repeated = (text = ''): string => (text.length <= MAX_REPEATED_CHARACTERS ? text : '');

/** A Markdown table in which every cell stands in its column. A short cell that spans rows is repeated in each. */
export function spannedTable(rows: Cell[][]): string {
  const grid: string[][] = rows.map(() => []);
  let width = 0;
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const columns = Math.min(Math.max(cell.columns || 1, 1), MAX_COLUMN_SPAN);
      width = Math.max(width, left + columns);
      if (width * rows.length > MAX_TABLE_CELLS) {
        throw new UnreadableFile('broken', `a table in it passes the limit of ${MAX_TABLE_CELLS} cells`);
      }
      const text = cell.continues ? cell.text || repeated(grid[top - 1]?.[left]) : cell.text;
      for (const [down, row] of grid.slice(top, top + Math.max(cell.rows || 1, 1)).entries()) {
        row[left] = down === 0 ? text : repeated(text);
        for (let across = 1; across < columns; across++) row[left + across] ??= '';
      }
      left += columns;
    }
  }
  return table(grid);
}
