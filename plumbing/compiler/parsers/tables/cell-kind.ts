import { isIsoDay, readDate } from './dates.ts';
import type { GridCell } from './grid.ts';
import { isNumber } from './numbers.ts';

/** `code` is digits that are no number, such as `00123` or `10:30`. `label` is any other text. */
export type CellKind = 'empty' | 'label' | 'code' | 'number' | 'date' | 'boolean';

const MISSING =
  /^(?:n\/?a|n\.a\.|nan|null|nil|none|\\N|<na>|[-–—―]{1,3}|\.{1,3}|\?|[$€£] *-|#(?:N\/A|DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|NV))$/i;

/** Whether `text` is a usual way to say "no value". It means that only among numbers, dates or truth values. */
export const isMissingMark = (text: string): boolean => text.length < 16 && MISSING.test(text.trim());

export function readBoolean(text: string): boolean | undefined {
  if (/^(?:true|wahr|vrai|verdadero)$/i.test(text)) return true;
  return /^(?:false|falsch|faux|falso)$/i.test(text) ? false : undefined;
}

/** What one cell looks like, which guides the search for headers. Column types are decided elsewhere. */
export function kindOfCell(cell: GridCell | undefined): CellKind {
  if (cell === null || cell === undefined) return 'empty';
  if (typeof cell === 'number') return 'number';
  if (typeof cell === 'boolean') return 'boolean';
  if (typeof cell === 'object') return 'date' in cell ? 'date' : 'number';
  if (isMissingMark(cell)) return 'empty';
  if (isNumber(cell)) return 'number';
  if (isIsoDay(cell) || readDate(cell)) return 'date';
  if (readBoolean(cell) !== undefined) return 'boolean';
  return /^(?:0\d+|\d{16,}|\d\d?:\d\d(?::\d\d)?)$/.test(cell) ? 'code' : 'label';
}

export const isValue = (kind: CellKind | undefined): boolean =>
  kind !== undefined && kind !== 'empty' && kind !== 'label';
