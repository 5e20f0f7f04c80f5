import type { Formula } from './kinds/table.ts';

/** A rectangle of cells. Rows and columns count from 0, and both ends are inside. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** `A` for 0, `AA` for 26. */
export function columnLetters(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnLetters(Math.floor(column / 26) - 1) + letter;
}

/** Reads the letters at the start of an address. Gives -1 when there are none. */
export function columnOfAddress(address: string): number {
  let column = 0;
  for (let index = 0; index < address.length; index++) {
    const letter = (address.charCodeAt(index) | 32) - 96;
    if (letter < 1 || letter > 26) break;
    column = column * 26 + letter;
  }
  return column - 1;
}

export const cellAddress = (row: number, column: number): string => `${columnLetters(column)}${row + 1}`;

export const rangeOf = ({ top, left, bottom, right }: Area): string =>
  `${cellAddress(top, left)}:${cellAddress(bottom, right)}`;

/** Takes `B2:D9` or `B2`. */
export function areaOfRange(range: string): Area | undefined {
  const match = /^([a-z]{1,3})([1-9]\d{0,7})(?::([a-z]{1,3})([1-9]\d{0,7}))?$/i.exec(range.replaceAll('$', ''));
  if (!match) return undefined;
  const [, left = '', top = '', right = left, bottom = top] = match;
  const area = {
    top: Number(top) - 1,
    left: columnOfAddress(left),
    bottom: Number(bottom) - 1,
    right: columnOfAddress(right),
  };
  return area.top <= area.bottom && area.left <= area.right ? area : undefined;
}

/** The formula as a spreadsheet shows it in `row`, counted from 0. */
export const formulaText = (formula: Formula, row: number): string =>
  `=${formula.map((part) => (typeof part === 'number' ? row + 1 + part : part)).join('')}`;
