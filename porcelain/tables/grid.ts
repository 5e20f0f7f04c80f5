import type { Style } from '../../plumbing/command/context.ts';
import type { QueryValue } from '../../runtime/contracts/tables.ts';

const MAX_CELL_LENGTH = 120;
const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{1f300}-\u{1faff}\u{20000}-\u{3ffff}]/gu;

/** The columns of a terminal that `text` takes. */
const widthOf = (text: string): number => [...text.replace(WIDE, '..').replace(/\p{M}/gu, '')].length;

function textOf(value: QueryValue): string {
  // Fifteen digits hide the error of binary fractions, as in 0.1 + 0.2.
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  const line = (value ?? 'NULL').replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  return line.length > MAX_CELL_LENGTH ? `${line.slice(0, MAX_CELL_LENGTH - 1).toWellFormed()}…` : line;
}

/** Rows under a header, for people: numbers to the right, each cell on one line, and long text cut. */
export function gridLines(style: Style, header: string[], rows: QueryValue[][]): string[] {
  const texts = [header, ...rows].map((row) => row.map(textOf));
  const layout = header.map((_, at) => ({
    width: texts.reduce((width, row) => Math.max(width, widthOf(row[at] ?? '')), 0),
    isNumeric: rows.some((row) => typeof row[at] === 'number'),
  }));
  const lineOf = (row: string[]) =>
    layout
      .map(({ width, isNumeric }, at) => {
        const text = row[at] ?? '';
        const padding = ' '.repeat(width - widthOf(text));
        return isNumeric ? padding + text : text + padding;
      })
      .join('  ')
      .trimEnd();
  const [head = '', ...body] = texts.map(lineOf);
  return [style.bold(head), style.dim(layout.map(({ width }) => '-'.repeat(width)).join('  ')), ...body];
}
