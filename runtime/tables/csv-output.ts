import type { Cell } from '../../objects/kinds/table.ts';

/** What a spreadsheet program would run as a formula, even in quotes. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
/** Semicolons and tabs too, since some programs split at them. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$|^$/;

function fieldOf(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** NULL is an empty field. Text that could be taken for a formula gets an apostrophe in front. */
export const csvLines = (rows: Cell[][]): string => rows.map((row) => `${row.map(fieldOf).join(',')}\n`).join('');

export const csvOf = ({ columns, rows }: { columns: string[]; rows: Cell[][] }): string => csvLines([columns, ...rows]);
